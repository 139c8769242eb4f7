// These come first, so that the styles which a view imports build on them.
import "./styles/theme.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/forms.css";
import "./styles/shell.css";
import "./styles/errors.css";
import "./styles/code.css";
import "./styles/data.css";
import "./styles/markdown.css";
import { render } from "preact";
import { App } from "./shell/App";
import { announceErrors } from "./shell/frame";
import { followTheme } from "./shell/theme";
import { connection } from "./state/backend";
import { cardInUse } from "./views/errors/attention";
import { followNewErrors } from "./views/errors/selection";

connection.open();
followTheme();
followNewErrors(cardInUse);
announceErrors();
const root = document.getElementById("app");
if (root) render(<App />, root);
