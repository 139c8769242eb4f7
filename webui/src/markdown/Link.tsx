import type { ComponentChildren } from "preact";
import { copyText } from "../parts/clipboard";
import { MenuButton, MenuItem } from "../parts/MenuButton";

/** The address as a browser reads it, if it is of a web page. */
function webAddress(address: string): URL | null {
  try {
    const url = new URL(address);
    return ["http:", "https:"].includes(url.protocol) ? url : null;
  } catch {
    return null;
  }
}

/** A model wrote the address, and may have put the user's data into it, so it is shown in full before it is used. */
export function Link({ address, children }: { address: string; children: ComponentChildren }) {
  const url = webAddress(address);
  if (!url) return <>{children}</>;
  return (
    <MenuButton class="link" face={children}>
      <small class="address">{url.href}</small>
      <MenuItem onClick={() => open(url.href, "_blank", "noopener,noreferrer")}>
        <span>
          Open <b>{url.host}</b> in your browser
        </span>
      </MenuItem>
      <MenuItem onClick={() => copyText(url.href)}>Copy the address</MenuItem>
    </MenuButton>
  );
}
