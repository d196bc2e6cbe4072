const page = document.documentElement;
const sidebar = document.querySelector(".sidebar");
const menu = document.querySelector(".menu");

if (sidebar) {
  const toggle = document.getElementById("sidebar-toggle");
  toggle.ariaPressed = page.classList.contains("menu-open");
  toggle.addEventListener("click", () => {
    const isOpen = page.classList.toggle("menu-open");
    toggle.ariaPressed = isOpen;
    sidebar.classList.toggle("dismissed", !isOpen);
    localStorage.setItem("menu", isOpen ? "open" : "closed");
  });
  for (const type of ["mouseenter", "focusin"]) {
    sidebar.addEventListener(type, () => sidebar.classList.remove("dismissed"));
  }
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    sidebar.classList.add("dismissed");
    if (menu.contains(document.activeElement)) menu.querySelector("summary").focus();
    menu.open = false;
  });
  for (const type of ["click", "focusin"]) {
    addEventListener(type, (event) => (menu.open &&= menu.contains(event.target)));
  }
}
