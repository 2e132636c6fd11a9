import "uplot/dist/uPlot.min.css";
import "./style/base.css";
import "./style/shell.css";
import "./style/views.css";
import "./style/panels.css";

import { render } from "preact";

import { App } from "./shell/app";

render(<App />, document.body);
