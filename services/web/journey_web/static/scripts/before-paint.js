// Not a module, so that it runs before the first paint and the page doesn't jump.
try {
  document.documentElement.classList.toggle("menu-open", localStorage.getItem("menu") === "open");
} catch {
  // Storage is switched off, so the menu starts closed.
}
