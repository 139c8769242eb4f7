import { IconButton } from "../parts/Icon";
import { useLayer } from "../parts/layer";
import type { Excerpt } from "../protocol";
import { Code } from "./Code";

export function ExcerptView({ excerpt, onClose }: { excerpt: Excerpt; onClose: () => void }) {
  const { location, first_line, lines } = excerpt;
  const title = `${location.label}, line ${location.line}`;
  const section = useLayer(onClose);
  return (
    <section class="excerpt listing" aria-label={title} tabIndex={-1} ref={section}>
      <div class="listing-title bar">
        <span>{title}</span>
        <IconButton icon="close" label="Close the code" onClick={onClose} />
      </div>
      <table>
        <tbody>
          {lines.map((text, index) => (
            <tr aria-current={first_line + index === location.line}>
              <td class="gutter">{first_line + index}</td>
              <td class="sign" />
              <td class="text">
                <Code text={text} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
