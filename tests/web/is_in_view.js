element => {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  const isOnTop = (y) => element.contains(document.elementFromPoint((left + right) / 2, y));
  return left >= 0 && right <= innerWidth && top >= 0 && bottom <= innerHeight && isOnTop(top + 2) && isOnTop(bottom - 2);
}
