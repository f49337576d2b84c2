// Runs before a pre-rendered page is painted. It picks the language, and hides an example that is not what the reader asked for.

(() => {
  const html = document.documentElement;
  const query = new URLSearchParams(location.search);
  const { page, problem, languages } = document.currentScript.dataset;
  const isEmbedded = query.get("embed") === "1";

  function stored(read) {
    try {
      return read();
    } catch {
      // The browser allows no storage.
      return undefined;
    }
  }

  // Some servers give a folder's page without adding the slash, which the page's other addresses depend on.
  if (!/(\/|\.html)$/.test(location.pathname)) history.replaceState(null, "", `${location.pathname}/${location.search}${location.hash}`);

  const prefix = isEmbedded ? `worked-metrics.embed${location.pathname}${location.hash.slice(-24)}.` : "worked-metrics.";
  const hasOwnWork = stored(() =>
    Object.keys(sessionStorage).some(
      (key) =>
        key.startsWith(`${prefix}piece.`) ||
        [`${prefix}kept.1`, `${prefix}unsent.1`].includes(key) ||
        (key.startsWith(`${prefix}kept.`) && page in JSON.parse(sessionStorage[key])),
    ),
  );
  const hasMetProblem =
    problem &&
    stored(() => ["solved", "opened"].some((list) => localStorage.getItem(`worked-metrics.${list}.1`)?.includes(`"${problem}"`)));
  const hasDrafts = page === "lessons" && stored(() => Object.keys(localStorage).some((key) => key.startsWith("worked-metrics.lesson.")));
  const isPending = page === undefined || hasDrafts || /[#&](?!step=)\w+=/.test(location.hash) || hasOwnWork || hasMetProblem;
  // Python is to pose the problem that the reader has begun on.
  if (problem && !isPending) history.replaceState(null, "", `${location.pathname}${location.search}#problem=${problem}`);

  const offered = languages.split(" ");
  const tags = [query.get("lang"), navigator.language].map((tag) => tag?.toLowerCase().split(/[-_]/)[0]);
  const lang = tags.find((tag) => offered.includes(tag)) ?? offered[0];
  Object.assign(html.dataset, {
    connection: location.protocol === "file:" ? "file" : "starting",
    theme: stored(() => localStorage.getItem("worked-metrics.theme")) ?? "",
  });
  html.classList.toggle("embedded", isEmbedded);
  html.classList.toggle("pending", Boolean(isPending));
  html.classList.toggle("translating", lang !== offered[0]);

  // The script at the end of the page calls this.
  window.finishPage = () => {
    const root = document.querySelector(".app");
    const translation = document.querySelector(`template[data-lang="${lang}"]`);
    if (translation) {
      root.replaceChildren(translation.content);
      [html.lang, document.title] = [translation.lang, translation.title];
    }
    html.classList.remove("translating");
    if (!isPending) return;
    for (const box of root.querySelectorAll("main [data-region], [data-chart]")) {
      if (!["heading", "welcome"].includes(box.dataset.region)) box.replaceChildren();
    }
  };

  // Until Python answers, the score on show is the example's.
  addEventListener("input", () => html.dataset.connection && html.classList.add("behind"), true);

  // A script that does not load, or that this browser cannot read.
  const fail = ({ target }) => {
    if (html.dataset.connection === "starting" && (target === window || target.tagName === "SCRIPT")) html.dataset.connection = "failed";
  };
  addEventListener("error", fail, true);
  addEventListener("click", ({ target }) => target.closest("[data-reload]") && location.reload());
})();
