// Whatever is out of view, too small for a finger, or cut off.
() => {
  const faults = [], page = document.documentElement;
  if (page.scrollWidth > innerWidth || page.scrollHeight > innerHeight) faults.push("the page scrolls");
  for (const each of document.querySelectorAll("button, a, select, input:not([hidden]), #message")) {
    // A long list of choices scrolls by itself.
    if (each.matches(":is(#reach:has(> :nth-child(7)), [data-layout$=list] #reach) > [data-action]")) each.scrollIntoView({ block: "nearest" });
    const box = each.getBoundingClientRect(), name = `${each.className} ${each.textContent}`;
    const hit = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    const outside = box.left < 0 || box.top < 0 || box.right > innerWidth || box.bottom > innerHeight;
    if (outside || !each.contains(hit)) faults.push(`out of view: ${name}`);
    if (Math.min(box.width, box.height) < 34) faults.push(`too small: ${name}`);
    const spills = each.scrollWidth > each.clientWidth + 1 || each.scrollHeight > each.clientHeight + 3;
    if (spills && !each.matches("input, select")) faults.push(`cut off: ${name}`);
  }
  for (const each of document.querySelectorAll("header, main, .scrolls, .panel, .form, .who small")) {
    if (each.scrollWidth > each.clientWidth + 1) faults.push(`too wide: ${each.id || each.className}`);
  }
  document.getElementById("reach").scrollTop = 0;
  return faults;
}
