import { type Extension, StateEffect, StateField, type Text } from "@codemirror/state";
import { closeHoverTooltips, Decoration, type DecorationSet, EditorView, ViewPlugin } from "@codemirror/view";
import type { ISharedText } from "@jupyter/ydoc";
import { EditorExtensionRegistry, type IEditorExtensionRegistry } from "@jupyterlab/codemirror";
import type { Documents } from "../documents";

export interface Subject<Item> {
  name: string;
  decorate(item: Item, text: Text): DecorationSet;
  /** More for each editor, given what it shows at any moment. */
  extend(shown: (view: EditorView) => Item | undefined): Extension;
}

/** Decorates the editors of some files and cells, also those that Lab makes later, as it does while one scrolls. */
export class Painter<Item> {
  private items = new Map<string, Item>();
  private readonly views = new Map<EditorView, ISharedText>();
  private readonly shown = new Map<EditorView, { address: string; item: Item }>();
  private readonly repaint = StateEffect.define<DecorationSet>();

  constructor(
    registry: IEditorExtensionRegistry,
    private readonly documents: Documents,
    private readonly subject: Subject<Item>,
  ) {
    const decorations = StateField.define<DecorationSet>({
      create: () => Decoration.none,
      update: (set, { docChanged, effects }) =>
        effects.find((effect) => effect.is(this.repaint))?.value ?? (docChanged ? Decoration.none : set),
      provide: (field) => EditorView.decorations.from(field),
    });
    const more = subject.extend((view) => this.shown.get(view)?.item);
    registry.addExtension({
      name: subject.name,
      factory: ({ model }) =>
        EditorExtensionRegistry.createImmutableExtension([decorations, more, this.follow(model.sharedModel)]),
    });
    documents.currentChanged.connect(() => this.refresh());
  }

  /** By address. These replace all earlier ones, and each goes when its text changes. */
  paint(items: Map<string, Item>): void {
    this.items = items;
    this.refresh();
  }

  private follow(model: ISharedText): Extension {
    return ViewPlugin.define((view) => {
      this.views.set(view, model);
      if (this.items.size) setTimeout(() => this.refresh()); // a view takes no change while it is being made
      return {
        update: ({ docChanged }) => {
          const edited = docChanged && this.shown.get(view);
          if (!edited) return;
          this.shown.delete(view);
          this.items.delete(edited.address);
        },
        destroy: () => {
          this.views.delete(view);
          this.shown.delete(view);
        },
      };
    });
  }

  private refresh(): void {
    const wanted = new Map(
      [...this.items].map(([address, item]) => [this.documents.find(address)?.model, { address, item }]),
    );
    for (const [view, model] of this.views) {
      const due = wanted.get(model);
      if (due?.item === this.shown.get(view)?.item) continue;
      if (due) this.shown.set(view, due);
      else this.shown.delete(view);
      const decorations = due ? this.subject.decorate(due.item, view.state.doc) : Decoration.none;
      view.dispatch({ effects: [this.repaint.of(decorations), closeHoverTooltips] });
    }
  }
}
