() => {
  const pixel = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const luminance = (colours) => {
    for (pixel.fillStyle of ["white", ...colours]) pixel.fillRect(0, 0, 1, 1);
    const [red, green, blue] = [...pixel.getImageData(0, 0, 1, 1).data].map((byte) => ((byte / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  const behind = (element) => (element ? [...behind(element.parentElement), getComputedStyle(element).backgroundColor] : []);
  const faults = [];
  for (const element of document.querySelectorAll("body *:not(script, style, option, :disabled, .board *)")) {
    const texts = [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
    if (!texts.length || !element.checkVisibility()) continue;
    const [style, name] = [getComputedStyle(element), texts[0].data.trim()];
    const isDrawn = element instanceof SVGElement;
    const levels = [behind(element), [...behind(element), isDrawn ? style.fill : style.color]].map(luminance);
    if ((Math.max(...levels) + 0.05) / (Math.min(...levels) + 0.05) < 4.5) faults.push(`faint: ${name}`);
    const range = new Range();
    range.selectNodeContents(element);
    if (element.matches("button") && range.getClientRects().length > 1) faults.push(`broken: ${name}`);
    if (isDrawn && parseFloat(style.fontSize) * Math.hypot(element.getCTM().a, element.getCTM().b) < 8) faults.push(`tiny: ${name}`);
    if (!element.closest("#view, pre") && range.getBoundingClientRect().right > screen.width) faults.push(`off the edge: ${name}`);
  }
  return faults;
}
