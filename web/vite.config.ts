// Builds the one file: the WebAssembly, the manual, the scripts, the styles and the fonts all go into upstar.html.
import { createHash } from "node:crypto";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { defineConfig, type Plugin } from "vite";
import { manual } from "./manual.config.ts";
import { toBase85 } from "./src/engine/base85.ts";

const LARGEST_PAGE = 6_000_000;

/** The style sheet embeds these fonts. Vite gathers the licences of scripts only. */
const FONTS = [
  "@fontsource-variable/inter",
  "@fontsource-variable/jetbrains-mono",
  "@fontsource/source-serif-4",
];
const licenceOf = (font: string): string =>
  `## ${font}\n\n${readFileSync(`node_modules/${font}/LICENSE`, "utf8")}`;

function embedded(): Plugin {
  const modules: Record<string, () => unknown> = {
    "embedded:wasm": () => toBase85(gzipSync(readFileSync("dist/upstar.wasm"), { level: 9 })),
    "embedded:manual": manual,
  };
  return {
    name: "embedded",
    resolveId: (id) => (id in modules ? id : null),
    load: (id) => modules[id] && `export default ${JSON.stringify(modules[id]())}`,
  };
}

function oneFile(): Plugin {
  const take = (name: string): string => {
    const text = readFileSync(`dist/${name}`, "utf8");
    rmSync(`dist/${name}`);
    return text;
  };
  return {
    name: "one-file",
    closeBundle() {
      const script = take("page.js").replace(/<(?=\/script|!--)/gi, "\\x3c");
      const hash = createHash("sha256").update(script).digest("base64");
      // Nothing but this script can run, and nothing can be fetched.
      const policy = `default-src 'none'; script-src 'sha256-${hash}' 'wasm-unsafe-eval'; worker-src blob:; style-src 'unsafe-inline'; img-src data:; font-src data:; base-uri 'none'; form-action 'none'`;
      const head = `<meta http-equiv="Content-Security-Policy" content="${policy}" /><style>${take("page.css")}</style>`;
      const licences = `<!--\n${[take("licences.md"), ...FONTS.map(licenceOf)].join("\n").replaceAll("--", "- -")}-->\n`;
      const page = take("index.html")
        .replace(/<script[^>]*><\/script>|<link rel="stylesheet"[^>]*>/g, "")
        .replace("</head>", () => `${head}</head>`)
        .replace("</body>", () => `<script type="module">${script}</script></body>`);
      if (Buffer.byteLength(page + licences) > LARGEST_PAGE) throw new Error("upstar.html has passed 6 MB");
      writeFileSync("dist/upstar.html", page + licences);
    },
  };
}

export default defineConfig({
  plugins: [embedded(), oneFile()],
  build: {
    emptyOutDir: false,
    assetsInlineLimit: LARGEST_PAGE,
    modulePreload: false,
    reportCompressedSize: false,
    chunkSizeWarningLimit: LARGEST_PAGE / 1000,
    license: { fileName: "licences.md" },
    rolldownOptions: { output: { entryFileNames: "page.js", assetFileNames: "page[extname]" } },
  },
});
