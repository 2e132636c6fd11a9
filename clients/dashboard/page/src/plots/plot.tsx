// uPlot as a component, in the page's style.
import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";

import { FONT, MUTED, RULE } from "../palette";

export interface Figure {
  data: uPlot.AlignedData;
  options: Omit<uPlot.Options, "width">;
}

export const axis = (label: string | undefined, size: number): uPlot.Axis => ({
  label,
  size,
  labelSize: 16,
  gap: 3,
  stroke: MUTED,
  font: `11px ${FONT}`,
  labelFont: `12px ${FONT}`,
  grid: { stroke: RULE, width: 1 },
  ticks: { show: false },
});

export function padded(_: uPlot, least: number, most: number): uPlot.Range.MinMax {
  const margin = 0.05 * (most - least) || 1;
  return [least - margin, most + margin];
}

export function Plot({ figure, label }: { figure: Figure; label: string }) {
  const container = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!container.current) return;
    const plot = new uPlot(
      {
        width: container.current.clientWidth,
        legend: { show: false },
        cursor: { x: false, y: false, points: { show: false }, drag: { x: false, y: false } },
        ...figure.options,
      },
      figure.data,
      container.current,
    );
    return () => plot.destroy();
  }, [figure]);
  return (
    <div
      ref={container}
      class="plot"
      role="img"
      aria-label={label}
      style={{ height: `${figure.options.height}px` }}
    />
  );
}
