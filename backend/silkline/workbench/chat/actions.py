"""The quick actions, and the prompts that the user can edit."""

from silkline.assist.templates import SYSTEM_PROMPT, TEMPLATES
from silkline.protocol.agent import Action
from silkline.protocol.chat import ChatSetup, QuickAction
from silkline.protocol.settings import ChatSettings

ACTION_LABELS: dict[Action | None, str] = {
    "explain_error": "Explain error",
    "fix_error": "Fix error",
    "use_variables": "Use variables",
    "use_console": "Use console",
    "review_changes": "Review changes",
    "review_ml": "Review ML code",
    "explain_code": "Explain code",
    "fix_code": "Fix code",
    "add_docstring": "Add docstring",
    "ask_about_code": "Ask about code",
}


def describe_setup(settings: ChatSettings, importable: int) -> ChatSetup:
    actions = [
        QuickAction(
            id=key, label=ACTION_LABELS[key], template=settings.templates.get(key, default), default_template=default
        )
        for key, default in TEMPLATES.items()
    ]
    return ChatSetup(settings=settings, default_system_prompt=SYSTEM_PROMPT, actions=actions, importable=importable)


def edits_only(settings: ChatSettings) -> ChatSettings:
    """A prompt that is blank, or the same as the built-in one, follows the built-in one from then on."""
    templates = {key: text for key, text in settings.templates.items() if text.strip() not in ("", TEMPLATES[key])}
    is_default = (settings.system_prompt or "").strip() in ("", SYSTEM_PROMPT)
    return settings.model_copy(
        update={"templates": templates, "system_prompt": None if is_default else settings.system_prompt}
    )
