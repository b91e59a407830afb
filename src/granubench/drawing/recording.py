"""Draw a figure once, and play the strokes back for each format.

Most of Matplotlib's time goes on placing ticks and measuring text, which `savefig` does anew for each file.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from matplotlib.artist import Artist
from matplotlib.backend_bases import FigureCanvasBase, GraphicsContextBase, RendererBase
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Transform, TransformedPath

from granubench.drawing.fonts import quick_to_embed

# Strokes are recorded in points, the unit of PDF and SVG.
_DPI = 72
Stroke = Callable[[RendererBase, Affine2D], None]


class _HasPixels(Exception):
    """The figure holds an image or a rasterised part, which depends on the file's resolution."""


class _Recorder(RendererBase):
    """Matplotlib breaks collections and meshes into paths for a renderer that has only these methods."""

    def __init__(self, figure: Figure) -> None:
        super().__init__()
        self.figure = figure
        self.strokes: list[Stroke] = []

    def draw_path(self, gc: Any, path: Path, transform: Transform, rgbFace: Any = None) -> None:
        self.strokes.append(partial(_path, _copy(gc), path, transform.frozen(), rgbFace))

    def draw_markers(
        self, gc: Any, marker_path: Path, marker_trans: Any, path: Path, trans: Any, rgbFace: Any = None
    ) -> None:
        shapes = marker_path, marker_trans.frozen(), path, trans.frozen()
        self.strokes.append(partial(_markers, _copy(gc), *shapes, rgbFace))

    def draw_text(
        self,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: Any,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        self.strokes.append(partial(_text, _copy(gc), x, y, s, prop, angle, ismath, mtext))

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> Any:
        return _measured(s, prop.copy(), ismath)

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.figure.bbox.width, self.figure.bbox.height

    def flipy(self) -> bool:
        return False

    def _refuse(self, *_: Any, **__: Any) -> None:
        raise _HasPixels

    draw_image = draw_gouraud_triangles = start_rasterizing = start_filter = _refuse


class _Canvas(FigureCanvasBase):
    """Lets the layout measure with the recorder."""

    def __init__(self, figure: Figure) -> None:
        super().__init__(figure)
        self.recorder = _Recorder(figure)

    def get_renderer(self) -> _Recorder:
        return self.recorder


class _Playback(Artist):
    def __init__(self, strokes: list[Stroke]) -> None:
        super().__init__()
        self.strokes = strokes

    def draw(self, renderer: RendererBase) -> None:
        scale = Affine2D().scale(renderer.points_to_pixels(1.0))  # type: ignore[arg-type]
        for stroke in self.strokes:
            stroke(renderer, scale)


def recorded(figure: Figure) -> Figure:
    """Lay a figure out, and give one that looks the same and is quick to save."""
    figure.set_dpi(_DPI)
    recorder = _Canvas(figure).recorder
    if layout := figure.get_layout_engine():
        layout.execute(figure)
        figure.set_layout_engine(None)
    try:
        figure.draw(recorder)
    except _HasPixels:
        FigureCanvasBase(figure)
        return figure
    copy = Figure(figsize=tuple(figure.get_size_inches()), facecolor=figure.get_facecolor())
    copy.add_artist(_Playback(recorder.strokes))
    return copy


@lru_cache(8192)
def _measured(text: str, font: FontProperties, ismath: Any) -> tuple[float, float, float]:
    return text_to_path.get_text_width_height_descent(text, font, ismath)


def _copy(gc: GraphicsContextBase) -> GraphicsContextBase:
    copy = GraphicsContextBase()
    copy.copy_properties(gc)
    if box := gc.get_clip_rectangle():
        copy.set_clip_rectangle(box.frozen())
    return copy


def _pen(gc: GraphicsContextBase, renderer: RendererBase, scale: Affine2D) -> GraphicsContextBase:
    pen = renderer.new_gc()
    pen.copy_properties(gc)
    if box := gc.get_clip_rectangle():
        pen.set_clip_rectangle(box.transformed(scale))
    outline, transform = gc.get_clip_path()
    if outline is not None and transform is not None:
        pen.set_clip_path(TransformedPath(outline, transform + scale))  # type: ignore[arg-type]
    return pen


def _path(gc: Any, path: Path, transform: Any, face: Any, renderer: RendererBase, scale: Affine2D) -> None:
    renderer.draw_path(_pen(gc, renderer, scale), path, transform + scale, face)


def _markers(
    gc: Any,
    marker: Path,
    size: Any,
    path: Path,
    transform: Any,
    face: Any,
    renderer: RendererBase,
    scale: Affine2D,
) -> None:
    renderer.draw_markers(_pen(gc, renderer, scale), marker, size + scale, path, transform + scale, face)


def _text(
    gc: Any,
    x: float,
    y: float,
    text: str,
    font: Any,
    angle: float,
    ismath: Any,
    whole: Any,
    renderer: Any,
    scale: Affine2D,
) -> None:
    x, y = scale.transform((x, y))
    if renderer.flipy():
        y = renderer.get_canvas_width_height()[1] - y
    elif not ismath:  # Of our formats, only PDF counts from the bottom.
        font = quick_to_embed(font, text)
    renderer.draw_text(_pen(gc, renderer, scale), x, y, text, font, angle, ismath, whole)
