// Finds and makes elements. Strings among the children become text, never markup.
// The files here are plain scripts, since the analysis report holds them in its one file.
"use strict";

const byId = (id) => document.getElementById(id);

/** Text that is the same is left alone, or a screen reader would say it again. */
function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child != null && child !== false));
  return element;
}

/** `html("button", {class: "button", click: onClick}, "Next")` */
function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}
