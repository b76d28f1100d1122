import "./styles/theme.css";
import "./styles/controls.css";
import "./styles/layout.css";
import "./styles/grid.css";
import "./styles/views.css";
import "./styles/graph.css";
import "./styles/timeline.css";
import "./styles/trend.css";
import "./styles/inspector.css";
import "./styles/shelf.css";
import "./styles/popups.css";
import "./styles/report.css";
import "./styles/start.css";
import { render } from "preact";
import { App } from "./app.tsx";
import { runKey } from "./commands/commands.ts";
import { followDialogRequests } from "./panels/dialogs.ts";
import { guardOpenFiles } from "./panels/start/leaving.tsx";
import { keepOptionsFitting } from "./state/fit.ts";
import { keepFocus } from "./state/focus.ts";
import { followTheme } from "./state/preferences.ts";
import { followSeries } from "./state/series.ts";
import { followHistory } from "./state/steps.ts";

followTheme();
followHistory();
keepOptionsFitting();
followSeries();
keepFocus();
guardOpenFiles();
followDialogRequests();
addEventListener("keydown", runKey);

const root = document.getElementById("app");
if (root) {
  render(<App />, root);
}
