import { IconButton } from "../parts/Icon";
import { useLayer } from "../parts/layer";
import { drawer, type DrawerName } from "../state/drawer";
import { cards } from "../state/store";
import { view } from "../state/view";
import { CompletionSettings } from "../views/completions/CompletionSettings";
import { McpSettings } from "../views/mcp/McpSettings";
import { ModelSettings } from "../views/models/ModelSettings";
import { Tour } from "../views/tour/Tour";
import { ActivityLog } from "./ActivityLog";
import { Environment } from "./Environment";
import { KernelPicker } from "./KernelPicker";
import { PasteBox } from "./PasteBox";

export const DRAWERS = {
  paste: { title: "Paste a traceback", Content: PasteBox },
  kernels: { title: "Running kernels", Content: KernelPicker },
  models: { title: "Models", Content: ModelSettings },
  completions: { title: "Completions", Content: CompletionSettings },
  mcp: { title: "Outside agents (MCP)", Content: McpSettings },
  environment: { title: "Environment", Content: Environment },
  activity: { title: "Activity", Content: ActivityLog },
  tour: { title: "Tour", Content: Tour },
};

export function OpenDrawer() {
  return drawer.value && <Drawer key={drawer.value} name={drawer.value} />;
}

function Drawer({ name }: { name: DrawerName }) {
  const close = () => (drawer.value = null);
  const section = useLayer(close, "textarea, .tour .next");
  const { title, Content } = DRAWERS[name];
  const isAlone = view.value === "errors" && cards.value.length === 0;
  return (
    <section class={isAlone ? "drawer alone" : "drawer"} aria-label={title} ref={section} tabIndex={-1}>
      <div class="bar">
        <h2>{title}</h2>
        <IconButton icon="close" label="Close" onClick={close} />
      </div>
      <Content />
    </section>
  );
}
