// Conveniences only: every page works without this file.
const root = document.documentElement;
root.classList.add("scripted");
if (localStorage.theme) root.dataset.theme = localStorage.theme;

addEventListener("DOMContentLoaded", () => {
  document.getElementById("theme").onclick = () => {
    const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    localStorage.theme = root.dataset.theme = isDark ? "light" : "dark";
  };
  const menu = document.getElementById("menu");
  menu.onclick = () => menu.setAttribute("aria-expanded", root.classList.toggle("menu-open"));

  for (const form of document.forms) {
    // Empty fields are left out, so that an address is short enough to share.
    form.addEventListener("formdata", ({ formData }) => {
      const filled = [...formData].filter(([, value]) => value !== "");
      for (const name of new Set(formData.keys())) formData.delete(name);
      for (const [name, value] of filled) formData.append(name, value);
      if (!filled.length) formData.append("page", "1");
    });
    form.addEventListener("submit", () => form.setAttribute("aria-busy", "true"));
    addEventListener("pageshow", () => form.removeAttribute("aria-busy"));
  }

  for (const picture of document.querySelectorAll("img.picture")) {
    const explain = async () => {
      const page = new DOMParser().parseFromString(await (await fetch(picture.src)).text(), "text/html");
      picture.replaceWith(page.querySelector(".error") ?? "There is no picture of this.");
    };
    if (picture.complete && !picture.naturalWidth) explain();
    else picture.addEventListener("error", explain);
  }

  // Drafts and progress in the course stay in this browser.
  for (const exercise of document.querySelectorAll(".exercise")) {
    const key = `${exercise.closest("[data-lesson]").dataset.lesson}/${exercise.id}`;
    const answer = exercise.querySelector("textarea");
    if (!("sent" in answer.dataset)) answer.value = localStorage[key] ?? answer.value;
    answer.addEventListener("input", () => (localStorage[key] = answer.value));
    if ("solved" in exercise.dataset) localStorage[`${key}/solved`] = "yes";
    exercise.classList.toggle("done", `${key}/solved` in localStorage);
  }
  for (const lesson of document.querySelectorAll(".lessons li")) {
    const keys = Array.from({ length: lesson.dataset.exercises }, (_, n) => `${lesson.dataset.lesson}/exercise-${n + 1}/solved`);
    lesson.classList.toggle("done", keys.length > 0 && keys.every((key) => key in localStorage));
  }
});

addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form?.requestSubmit();
  if (event.key === "/" && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    document.querySelector("[type=search]").select();
  }
});
