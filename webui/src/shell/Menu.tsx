import { Icon } from "../parts/Icon";
import { MenuButton, MenuItem, MenuSwitch } from "../parts/MenuButton";
import { send } from "../state/backend";
import { drawer, type DrawerName } from "../state/drawer";
import { cards, status } from "../state/store";
import { DRAWERS } from "./Drawer";

export function Menu() {
  const ids = cards.value.map(({ id }) => id);
  return (
    <MenuButton label="More" face={<Icon name="more" />}>
      {(Object.keys(DRAWERS) as DrawerName[]).map((name) => (
        <MenuItem key={name} onClick={() => (drawer.value = name)}>
          {DRAWERS[name].title}
        </MenuItem>
      ))}
      {ids.length > 0 && <MenuItem onClick={() => send({ type: "dismiss", cards: ids })}>Clear all errors</MenuItem>}
      <hr />
      {status.value?.layer !== "guard" && (
        <Setting name="auto_check" label="Check fixes without asking" note="In this project, in the sandbox" />
      )}
      {status.value?.os_sandbox_locked ? (
        <MenuSwitch label="Require an OS sandbox" note="Locked by your administrator" on />
      ) : (
        <Setting name="require_os_sandbox" label="Require an OS sandbox" note="Never re-run code without one" />
      )}
    </MenuButton>
  );
}

function Setting({ name, ...words }: { name: "auto_check" | "require_os_sandbox"; label: string; note: string }) {
  const on = status.value?.[name] ?? false;
  const toggle = () => send({ type: "change_settings", auto_check: null, require_os_sandbox: null, tour_seen: null, [name]: !on });
  return <MenuSwitch {...words} on={on} onClick={toggle} />;
}
