// The playground's page: the lab, with its runs in a sandbox and a desk for code.
import { Lab } from "../lab/lab";
import { CodeDesk } from "./desk";
import { Sandbox } from "./sandbox";
import type { SiteData } from "./site";

const data = JSON.parse(document.getElementById("data")?.textContent ?? "") as SiteData;
const sandbox = new Sandbox(data.version);
document.body.className = "lab";
// A site with an assignment is visited for that.
if (!location.hash && data.starters[0].check) history.replaceState(null, "", "#code");
new Lab(
  data,
  sandbox,
  (bench, go) => new CodeDesk(data, bench, go, () => sandbox.prepare()),
).open();
