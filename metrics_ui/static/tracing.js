// Choosing a number by pointer or keyboard. Python works out what lies behind it.

let origin = null;

export function attachTracing(root, send) {
  function choose(number) {
    const depth = Number(number.closest("[data-depth]")?.dataset.depth ?? 0);
    if (!number.closest("[data-depth]")) origin = number;
    // A line's own result is already open.
    if (depth && number.closest(".result")) return;
    send({ do: "trace", cell: number.dataset.cell, depth });
  }

  root.addEventListener("click", ({ target }) => {
    const number = target.closest("[data-cell]");
    if (number) choose(number);
  });
  root.addEventListener("focusin", ({ target }) => {
    if (target.matches("[data-cell]:focus-visible") && !target.dataset.returning) choose(target);
  });
  root.addEventListener("keydown", ({ key, target }) => {
    if (key === "Enter" && target.matches("[data-cell]")) {
      choose(target);
      const depth = Number(target.closest("[data-depth]")?.dataset.depth ?? 0);
      document.querySelector(`[data-depth="${depth + 1}"] [data-cell]`)?.focus();
    }
    if (key === "Escape" && target.closest("[data-depth]") && origin) {
      origin.dataset.returning = "yes";
      origin.focus();
      delete origin.dataset.returning;
    }
  });
}
