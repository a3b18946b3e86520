import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import * as language from "@codemirror/language";
import { searchKeymap } from "@codemirror/search";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, drawSelection, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

/** Marks the line that begins there, or none. */
const blame = StateEffect.define<number | null>();

/** The mark lasts until the text changes. */
const blamedLine = StateField.define({
  create: () => Decoration.none,
  update(marks, { effects, docChanged }) {
    const effect = effects.find((it): it is StateEffect<number | null> => it.is(blame));
    if (!effect) return docChanged ? Decoration.none : marks;
    const mark = Decoration.line({ class: "blamed" });
    return effect.value === null ? Decoration.none : Decoration.set(mark.range(effect.value));
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** Shows one file at a time, and remembers of each its cursor and what Undo would do. */
export class Editor {
  private readonly view = new EditorView();
  readonly element = this.view.dom;
  private readonly states = new Map<string, EditorState>();
  private shown = "";

  constructor(
    private readonly onChange: (text: string) => void,
    private readonly onRun: () => void,
  ) {}

  /** `key` tells the file from all others, and ends with its name. */
  show(key: string, text: string, isFixed: boolean): void {
    this.states.set(this.shown, this.view.state);
    const known = this.states.get(key);
    const isKnown = known?.doc.toString() === text;
    if (isKnown && key === this.shown) return;
    this.shown = key;
    this.view.setState(isKnown ? known : this.stateOf(key, text, isFixed));
    this.mark();
  }

  /** Lines count from 1. Without one, it takes the mark away. */
  mark(line?: number): void {
    const { doc } = this.view.state;
    if (!line || line > doc.lines) return this.view.dispatch({ effects: blame.of(null) });
    const { from } = doc.line(line);
    this.view.dispatch({
      effects: [blame.of(from), EditorView.scrollIntoView(from, { y: "center" })],
    });
  }

  private stateOf(name: string, doc: string, isFixed: boolean): EditorState {
    const run = { key: "Mod-Enter", run: () => (this.onRun(), true) };
    const extensions = [
      lineNumbers(),
      history(),
      drawSelection(),
      EditorView.lineWrapping,
      blamedLine,
      name.endsWith(".py") ? python() : [],
      language.indentUnit.of("    "),
      language.indentOnInput(),
      language.bracketMatching(),
      language.syntaxHighlighting(classHighlighter),
      keymap.of([run, ...defaultKeymap, ...historyKeymap, ...searchKeymap, indentWithTab]),
      EditorState.readOnly.of(isFixed),
      EditorView.contentAttributes.of({ "aria-label": "Code" }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged) this.onChange(state.doc.toString());
      }),
    ];
    return EditorState.create({ doc, extensions });
  }
}
