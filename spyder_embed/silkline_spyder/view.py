"""The web view that shows the panel. Importing this file needs Qt WebEngine."""

from __future__ import annotations

import os
from typing import Any, cast

from qtpy.QtCore import Qt, QUrl
from qtpy.QtGui import QColor, QDesktopServices
from qtpy.QtWebEngineWidgets import QWebEnginePage, QWebEngineProfile, QWebEngineSettings, QWebEngineView  # type: ignore[attr-defined]
from qtpy.QtWidgets import QFileDialog
from spyder.utils.palette import SpyderPalette  # type: ignore[import-untyped]


def origin(url: QUrl) -> tuple[str, str, int]:
    return url.scheme(), url.host(), url.port()


class BrowserDoor(QWebEnginePage):
    """Stands in for a new tab. It loads nothing, and hands a web address to the user's browser."""

    def acceptNavigationRequest(self, url: QUrl, kind: QWebEnginePage.NavigationType, main_frame: bool) -> bool:
        if url.scheme() in ("http", "https"):
            QDesktopServices.openUrl(url)
        self.deleteLater()
        return False


class PanelPage(QWebEnginePage):
    """Stays on the backend's origin, whatever is clicked or dropped on it."""

    def __init__(self, profile: QWebEngineProfile, view: QWebEngineView, home: QUrl) -> None:
        super().__init__(profile, view)
        self._origin = origin(home)

    def acceptNavigationRequest(self, url: QUrl, kind: QWebEnginePage.NavigationType, main_frame: bool) -> bool:
        return origin(url) == self._origin

    def createWindow(self, kind: QWebEnginePage.WebWindowType) -> QWebEnginePage:
        return BrowserDoor(self.profile(), self)


class PanelView(QWebEngineView):
    def __init__(self, url: QUrl, dark: bool) -> None:
        super().__init__()
        profile = QWebEngineProfile()  # off the record, having no name: the login never reaches the disk
        page = PanelPage(profile, self, url)
        profile.setParent(self)  # Qt deletes children in order, and a page must go before its profile
        profile.downloadRequested.connect(self._save)
        page.setBackgroundColor(QColor(SpyderPalette.COLOR_BACKGROUND_1))
        settings = cast(QWebEngineSettings, page.settings())
        settings.setAttribute(QWebEngineSettings.WebAttribute.JavascriptCanAccessClipboard, True)
        self.setPage(page)
        self.setAccessibleName("Silkline")

        action = QWebEnginePage.WebAction
        for name in (action.Cut, action.Copy, action.Paste, action.SelectAll):
            self.addAction(page.action(name))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

        login = QUrl(url)
        login.setQuery(f"{url.query()}&theme={'dark' if dark else 'light'}")
        self.load(login)

    def _save(self, download: Any) -> None:
        """For an export. Qt drops a download that is not accepted before this returns."""
        suggested = os.path.join(download.downloadDirectory(), download.downloadFileName())
        path, _ = QFileDialog.getSaveFileName(self, "Save as", suggested)
        if path:
            download.setDownloadDirectory(os.path.dirname(path))
            download.setDownloadFileName(os.path.basename(path))
            download.accept()
