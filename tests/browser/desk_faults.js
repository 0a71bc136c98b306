// Whatever on the organiser's page is too wide, or lies under a row's buttons.
() => {
  const faults = [];
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page is too wide");
  for (const each of document.querySelectorAll("td .buttons > *")) {
    const box = each.getBoundingClientRect(), cell = each.closest("td");
    if (box.right > innerWidth) faults.push(`out of view: ${cell.parentNode.textContent}`);
    if (box.left < cell.previousSibling.getBoundingClientRect().right) faults.push(`covered: ${cell.parentNode.textContent}`);
  }
  for (const each of document.querySelectorAll("dialog[open] .buttons > *")) {
    const box = each.getBoundingClientRect();
    if (box.right > innerWidth || box.bottom > innerHeight) faults.push(`out of view: ${each.textContent}`);
  }
  return faults;
}
