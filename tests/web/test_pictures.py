"""The browser draws text on a canvas, for speed. The result must be the picture that the agent checked."""

from redraft.render.scene import Rect, Scene
from redraft.render.text import Font

COMPARE = """async (svg) => {
    const {liftText, paintRun} = await import('./static/lib/glyphs.js');
    async function pixels(source, runs) {
        const image = new Image();
        image.src = URL.createObjectURL(new Blob([source], {type: 'image/svg+xml'}));
        await image.decode();
        const context = Object.assign(document.createElement('canvas'), {width: 800, height: 800}).getContext('2d');
        context.scale(4, 4);
        context.drawImage(image, 0, 0, 200, 200);
        for (const run of runs) paintRun(context, run);
        return context.getImageData(0, 0, 800, 800).data;
    }
    const {rest, runs} = liftText(svg);
    const [whole, layered] = [await pixels(svg, []), await pixels(rest, runs)];
    return [runs.length, whole.filter((value, index) => Math.abs(value - layered[index]) > 128).length];
}"""


def test_text_that_is_clipped_covered_turned_or_faded_looks_as_in_the_svg(team, visit):
    scene, font = Scene(200, 200), Font(size=14, color="#102030")
    scene.rect(Rect(0, 0, 200, 200), "#FFFFFF")
    scene.text("Plain 文字", font, 10, 20)
    with scene.clipped(Rect(10, 25, 40, 20)):
        scene.text("Cut off here", font, 10, 40)
    scene.text("Under a box", font, 10, 70)
    scene.rect(Rect(10, 58, 50, 15), "#FFFFFF")
    scene.text("Under a shape", font, 10, 100)
    scene.polyline([(10, 85), (70, 85), (70, 105)], "#FFFFFF")
    with scene.group(transform="rotate(10)"):
        scene.text("Turned", font, 40, 130)
    with scene.group(fill_opacity="0.2"):
        scene.text("Faded", font, 10, 180)
    page = visit(team.viewer).page
    lifted, differing = page.evaluate(COMPARE, scene.picture(1, "").svg)
    assert (lifted, differing) == (2, 0)
