// A workbook: one grid, or two side by side with their shared rows and columns level.

import { useElement, useSize } from "../lib/hooks.js";
import { t } from "../lib/i18n.js";
import { Picture } from "../lib/picture.js";
import { html, useLayoutEffect, useMemo, useRef, useState } from "../lib/preact.js";
import { peek, pieceOf, useFrame, usePieces } from "../lib/views.js";
import { Empty, Pending, Tabs } from "../lib/widgets.js";
import { useZoom, ZOOMS } from "../lib/zoom.js";
import { Panes, placeIn } from "../review/panes.js";
import { areaName, corners, parseArea, spanning } from "./address.js";
import { useEditing } from "./editing.js";
import { FormatBar } from "./format-bar.js";
import { Grid, Scroll } from "./grid.js";
import { CellInput, FormulaBar } from "./inputs.js";
import { Layout } from "./layout.js";
import { useSelection } from "./selection.js";

const LEAST_FITTED_ZOOM = 0.75;
/** For the row headings and a scroll bar. */
const SPARE_PIXELS = 56;

/** @typedef {Pane & {outline: BookOutline}} BookPane */

/** The sheets of all the panes, in the order of the last. @param {BookPane[]} frame */
function sheetsOf(frame) {
  const all = frame.toReversed().flatMap((pane) => pane.outline.sheets);
  return all.filter((sheet, index) => all.findIndex((other) => other.id === sheet.id) === index);
}

/** A sheet in each pane that has it. @param {BookPane[]} frame @param {number | undefined} id */
function layoutsOf(frame, id, zoom = 1) {
  const layouts = frame.map(({ source, outline }) => {
    const sheet = outline.sheets.find((each) => each.id === id && each.kind === "worksheet");
    return sheet && new Layout(source, sheet, zoom);
  });
  if (layouts[0] && layouts[1]) layouts[0].alignWith(layouts[1]);
  return layouts;
}

/** Side by side, a sheet shrinks towards fitting, as far as it can still be read.
 * @param {BookPane[]} frame @param {number | undefined} id @param {number} width of all the panes */
function suitableZoom(frame, id, width) {
  if (frame.length < 2) return 1;
  const needed = Math.max(...layoutsOf(frame, id).map((layout) => layout?.columns.end(layout.sheet.columns) ?? 0));
  const fitting = ZOOMS.findLast((zoom) => zoom <= 1 && needed * zoom <= width / 2 - SPARE_PIXELS);
  return Math.max(fitting ?? 0, LEAST_FITTED_ZOOM);
}

/** @param {ViewerProps} props */
export function SheetView({ panes, focus, submit, onPick }) {
  const [chosen, setChosen] = useState(/** @type {number | null} */ (null));
  const scrolls = useRef(/** @type {Map<number | undefined, Scroll>} */ (new Map())).current;
  const shown = useRef(/** @type {{id?: number, zoom?: number, reached?: Focus | null}} */ ({})).current;
  const { frame, incoming, error } = useFrame(panes, (/** @type {BookPane[]} */ next) => {
    const viewport = scrolls.get(shown.id)?.viewport;
    return viewport ? layoutsOf(next, shown.id, shown.zoom).flatMap((layout) => layout?.piecesIn(viewport) ?? []) : [];
  });

  const sheets = frame ? sheetsOf(frame) : [];
  const targets = (frame ?? []).map((pane) => {
    const place = placeIn(pane, focus);
    return {
      id: pane.outline.sheets.find((each) => each.name === place?.sheet)?.id,
      area: parseArea(place?.range ?? ""),
    };
  });
  const side = targets.findLastIndex((target) => target.id !== undefined);
  const goal = focus !== shown.reached && side >= 0 ? { ...targets[side], side } : null;
  const sheet =
    sheets.find((each) => each.id === (goal?.id ?? chosen)) ??
    sheets.find((each) => each.name === frame?.at(-1)?.outline.active) ??
    sheets[0];
  const viewer = useElement();
  const { width } = useSize(viewer);
  const content = [frame?.map((pane) => pane.source.key).join(), sheet?.id];
  const [zoom, zoomControl] = useZoom(useMemo(() => suitableZoom(frame ?? [], sheet?.id, width), [...content, width]));
  const layouts = useMemo(() => layoutsOf(frame ?? [], sheet?.id, zoom), [...content, zoom]);
  layouts.forEach((layout, index) => {
    const next = incoming[index];
    if (frame && (next?.revision ?? 0) > (frame[index].revision ?? Infinity)) layout?.expect(next.source, next.outline);
  });
  Object.assign(shown, { id: sheet?.id, zoom });
  useLayoutEffect(() => {
    if (!goal) return;
    shown.reached = focus;
    setChosen(goal.id ?? null);
  });

  if (error || !frame) return html`<div class="viewer" ref=${viewer}><${Pending} error=${error} /></div>`;
  const scroll = scrolls.get(sheet.id) ?? new Scroll();
  scrolls.set(sheet.id, scroll);
  scroll.zoomTo(zoom);
  const isChanged = (/** @type {SheetOutline} */ { name }) =>
    frame.some((pane) =>
      pane.marks.some(({ kind, place }) => place.sheet === name && kind !== "peer" && kind !== "comment"),
    );
  const tabs = sheets
    .filter((each) => !each.hidden || isChanged(each) || each === sheet)
    .map((each) => {
      const name = each.hidden ? t("{name} (hidden)", { name: each.name }) : each.name;
      return {
        id: each.id,
        label: html`${name}${isChanged(each) && html`<i class="dot" title=${t("Has changes")} />`}`,
      };
    });
  return html`<div class="viewer" ref=${viewer}>
    ${
      layouts.some(Boolean)
        ? html`<${Worksheet} key=${sheet.id} ...${{ frame, layouts, scroll, goal, submit, onPick }} />`
        : html`<${Panes} panes=${frame} content=${(/** @type {BookPane} */ pane) => html`<${ChartSheet} pane=${pane} id=${sheet.id} />`} />`
    }
    <div class="sheet-bar">
      <${Tabs} look="sheet-tabs" label=${t("Sheets")} tabs=${tabs} chosen=${sheet.id} onChoose=${setChosen} />
      ${zoomControl}
    </div>
  </div>`;
}

const Absent = () => html`<${Empty} icon="sheet" title=${t("This sheet is not in this version")} />`;

/** @param {{pane: BookPane, id: number}} props */
function ChartSheet({ pane, id }) {
  const sheet = pane.outline.sheets.find((each) => each.id === id);
  const wanted = sheet ? [pieceOf(pane.source, { sheet: sheet.name })] : [];
  usePieces(wanted);
  const stage = useElement();
  const { width, height } = useSize(stage);
  const { picture, error } = (sheet && peek(wanted[0])) ?? {};
  const chart =
    picture &&
    html`<div role="img" aria-label=${sheet?.name}>
      <${Picture} picture=${picture} scale=${0.94 * Math.min(width / picture.width, height / picture.height)} />
    </div>`;
  return html`<div class="slide-stage" ref=${stage}>${sheet ? (chart ?? html`<${Pending} error=${error} />`) : html`<${Absent} />`}</div>`;
}

/**
 * @param {{frame: BookPane[], layouts: (Layout | undefined)[], scroll: Scroll, goal: {area: Area | null, side: number} | null}
 *   & Pick<ViewerProps, "submit" | "onPick">} props
 */
function Worksheet({ frame, layouts, scroll, goal, submit: offered, onPick }) {
  const [pressed, setPressed] = useState(1);
  const side = !offered && layouts[pressed] ? pressed : layouts.findLastIndex(Boolean);
  const layout = /** @type {Layout} */ (layouts[side]);
  const { revision = 0 } = frame[side];
  const submit = revision ? offered : null;
  const selection = useSelection(layout, scroll);
  const editing = useEditing(layout, revision, selection, submit);
  usePieces([layout.pieceAt(selection.cell)]);
  const input = useElement();
  const pressedArea = useRef(selection.area);
  const focusInput = () => input.current?.focus({ preventScroll: true });

  /** @param {Area} area @param {Layout} from */
  function go(area, from = layout) {
    editing.commit();
    const isWide = area.right === from.columns.count;
    selection.selectArea(area, false, from);
    setPressed(layouts.length > 1 ? layouts.indexOf(from) : 1);
    scroll.reveal(from, isWide ? { ...area, right: 1 } : area, true);
  }

  useLayoutEffect(() => {
    if (!goal?.area) return;
    const [element] = scroll.elements;
    Object.assign(scroll.viewport, { width: element.clientWidth, height: element.clientHeight });
    go(goal.area, layouts[goal.side]);
  }, [goal]);
  useLayoutEffect(() => void (submit && focusInput()), [Boolean(submit)]);
  const hasPressed = useRef(false);
  useLayoutEffect(() => void (hasPressed.current && focusInput()), [side]);

  const range = areaName(selection.area);
  const sheet = layout.sheet.name;
  const isShown = selection.isChosen || Boolean(submit);
  useLayoutEffect(() => {
    onPick(revision && isShown ? { place: { sheet, range }, location: `${sheet}!${range}` } : null);
    return () => onPick(null);
  }, [sheet, range, isShown, Boolean(revision)]);

  /** @param {number} index @returns {(area: Area, event: PointerEvent, isFirst: boolean) => void} */
  const selectIn = (index) => (area, event, isFirst) => {
    if (isFirst) pressedArea.current = area;
    if (editing.pointAt(spanning(...corners(pressedArea.current), ...corners(area)))) return;
    editing.commit();
    hasPressed.current = true;
    setPressed(index);
    selection.selectArea(area, !isFirst || event.shiftKey, layouts[index]);
    focusInput();
  };

  const present = /** @type {Layout[]} */ (layouts.filter(Boolean));
  const extent = {
    width: Math.max(...present.map((each) => each.columns.end(each.sheet.columns))),
    height: Math.max(...present.map((each) => each.rows.end(each.sheet.rows))),
  };
  const controls = { layout, selection, editing, input, canEdit: Boolean(submit) };
  const cellInput = { area: selection.block, element: html`<${CellInput} ...${controls} />` };
  const resize = (/** @type {number} */ column, /** @type {number} */ points) =>
    editing.onSheet("set_column_width", column, points);
  const grid = (/** @type {BookPane} */ { marks, caption }, /** @type {number} */ index) =>
    layouts[index]
      ? html`<${Grid} layout=${layouts[index]} ...${{ scroll, extent, marks }} label=${`${caption}: ${sheet}`}
          typed=${index === side ? editing.pending : []} selected=${index === side && isShown ? selection.area : null}
          input=${index === side ? cellInput : null} onSelect=${selectIn(index)} onOpen=${() => editing.open()}
          onResize=${submit && index === side ? resize : null} />`
      : html`<${Absent} />`;
  return html`
    ${submit && html`<${FormatBar} ...${controls} />`}
    <${FormulaBar} ...${controls} onGo=${go} pane=${frame[side]} />
    <${Panes} panes=${frame} content=${grid} />`;
}
