"use strict";

function searchable(search) {
  const objects = [...document.querySelectorAll(".object")].map((element) => ({
    element,
    text: element.textContent.toLowerCase(),
    wasOpen: element.open,
  }));

  function filter() {
    const wanted = search.value.trim().toLowerCase();
    for (const cell of document.querySelectorAll(".hit")) cell.classList.remove("hit");
    for (const { element, text, wasOpen } of objects) {
      element.hidden = !text.includes(wanted);
      const cells = wanted && !element.hidden ? [...element.querySelectorAll("td")] : [];
      const hits = cells.filter((cell) => cell.textContent.toLowerCase().includes(wanted));
      for (const cell of hits) cell.classList.add("hit");
      element.open = wanted ? !element.hidden : wasOpen;
    }
    const shown = objects.filter(({ element }) => !element.hidden).length;
    document.getElementById("matches").value = wanted ? `${shown} of ${objects.length}` : "";
  }

  search.addEventListener("input", filter);
  for (const [id, open] of [["expand", true], ["collapse", false]]) {
    document.getElementById(id).addEventListener("click", () => {
      for (const { element } of objects) element.open = open;
    });
  }
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== search) {
      event.preventDefault();
      search.focus();
    }
  });
}

function followable(graph) {
  function follow(event) {
    const name = event.target.closest(".node")?.dataset.name;
    const near = new Set([name]);
    for (const link of graph.querySelectorAll(".link")) {
      const ends = [link.dataset.from, link.dataset.to];
      if (link.classList.toggle("near", ends.includes(name))) ends.forEach((end) => near.add(end));
    }
    for (const node of graph.querySelectorAll(".node")) node.classList.toggle("near", near.has(node.dataset.name));
    graph.classList.toggle("following", name !== undefined);
  }

  for (const type of ["pointerover", "pointerleave", "focusin"]) graph.addEventListener(type, follow);
  graph.addEventListener("focusout", () => graph.classList.remove("following"));
}

const search = document.getElementById("search");
if (search) searchable(search);
document.querySelectorAll(".graph").forEach(followable);
