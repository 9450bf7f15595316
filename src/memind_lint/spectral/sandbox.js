// What a ruleset's functions find around them: modules, a document, and stand-ins for Spectral's own packages.
// The script's value is the function that serves a request.
(() => {
  "use strict";
  const { parse, stringify } = JSON;
  const { now } = Date;
  const line = globalThis.ask;
  delete globalThis.ask;

  function ask(question) {
    const { answer, error } = parse(line(stringify(question)));
    if (error) throw new Error(error);
    return answer;
  }

  const isObject = (value) => typeof value === "object" && value !== null;
  const isPlainObject = (value) => isObject(value) && !Array.isArray(value);
  const valueAt = (value, path) => {
    for (let index = 0; index < path.length; index++) value = value?.[path[index]];
    return value;
  };

  // ---- Globals

  let refused = null; // kept, so that a function that catches the error still stops the run
  const refusing = (name) =>
    function () {
      throw new Error((refused = `it calls ${name}, and functions have no files, network or timers`));
    };

  function withoutDots(path) {
    const kept = [];
    for (const step of path.replace(/\/\.\.?$/, "$&/").split("/")) {
      if (step === ".." && kept.length > 1) kept.pop();
      else if (step !== "." && step !== "..") kept.push(step);
    }
    return kept.join("/");
  }

  class URL {
    constructor(text, base) {
      const form = /^([a-z][a-z\d+.-]*:)(?:\/\/(?:([^/?#:@]*)(?::([^/?#@]*))?@)?(\[.*?\]|[^/?#:\s]*)(?::(\d*))?(?![^/?#]))?([^?#]*)(\?[^#]*)?(#.*)?$/i;
      text = String(text).trim();
      if (base !== undefined && !form.test(text)) {
        const { protocol, host, pathname, search } = new URL(base);
        const kept = { "/": "", "?": pathname, "#": pathname + search }[text[0] ?? "#"] ?? (pathname.replace(/[^/]*$/, "") || "/");
        text = protocol + (text.startsWith("//") ? "" : `//${host}${kept}`) + text;
      }
      const [, protocol, username = "", password = "", hostname = "", port = "", path, search = "", hash = ""] = form.exec(text) ?? [];
      if (!protocol || (/^(https?|wss?|ftp):/i.test(protocol) && !hostname)) throw new TypeError("Invalid URL");
      Object.assign(this, { protocol: protocol.toLowerCase(), hostname: hostname.toLowerCase(), username, password, search, hash });
      this.port = { "http:": "80", "https:": "443" }[this.protocol] === port ? "" : port;
      this.pathname = withoutDots(path).replace(/[ "<>`{}]/g, encodeURIComponent) || (hostname ? "/" : "");
      this.host = this.hostname + (this.port && `:${this.port}`);
      this.origin = hostname ? `${this.protocol}//${this.host}` : "null";
      this.href = this.protocol + (text.startsWith("//", protocol.length) ? `//${this.host}` : "") + this.pathname + search + hash;
    }
    toString() {
      return this.href;
    }
  }

  Object.assign(globalThis, {
    URL,
    global: globalThis,
    console: new Proxy({}, { get: () => () => {} }),
    process: { env: {} },
    structuredClone: (value) => (value === undefined ? value : parse(stringify(value))),
    ...Object.fromEntries(["fetch", "XMLHttpRequest", "setTimeout", "setInterval"].map((name) => [name, refusing(name)])),
  });
  // The engine's own compares code points.
  String.prototype.localeCompare = function (other) {
    return ask({ compare: [String(this), String(other)] });
  };

  // ---- Spectral's packages

  const core = (name) => (value, options, context) => {
    if (name === "pattern") {
      options = Object.fromEntries(Object.entries(options).map(([key, written]) => [key, String(written)]));
    }
    // It looks only at the keys, and what they hold may be most of the document.
    if (name === "unreferencedReusableObject" && isPlainObject(value)) {
      value = Object.fromEntries(Object.keys(value).map((key) => [key, null]));
    }
    const faults = ask({ core: name, value, options, path: context?.path ?? [] });
    const givesList = ["schema", "xor", "or"].includes(name) || (name === "unreferencedReusableObject" && isPlainObject(value));
    return faults.length || givesList ? faults.map(([message, path]) => (path ? { message, path } : { message })) : undefined;
  };

  function fits(schema, value) {
    if (schema === null || schema === undefined) return true;
    if (Object.keys(schema).join() !== "type") return !core("schema")(value, { schema }).length;
    const type = value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
    return [schema.type].flat().some((one) => one === type || (one === "integer" && Number.isInteger(value)));
  }

  function createRulesetFunction({ input, options: optionsSchema, errorOnInvalidInput }, check) {
    let accepted;
    return (value, options, ...rest) => {
      if (!fits(input, value)) return errorOnInvalidInput ? [{ message: input.errorMessage ?? "invalid input" }] : undefined;
      if (options !== accepted && !fits(optionsSchema, options)) throw new Error("its options do not fit their schema");
      accepted = options;
      return check(value, options, ...rest);
    };
  }

  const format = (key, version) => (document) => isPlainObject(document) && key in document && version.test(document[key]);
  const formats = {
    oas2: format("swagger", /^2/),
    oas3: format("openapi", /^3/),
    ...Object.fromEntries([0, 1, 2].map((minor) => [`oas3_${minor}`, format("openapi", RegExp(`^3\\.${minor}(\\.\\d*)?$`))])),
  };
  const CORE = "alphabetical casing defined enumeration falsy length or pattern schema truthy undefined unreferencedReusableObject xor";
  const unescaped = (key) => key.replaceAll("~1", "/").replaceAll("~0", "~");
  const packages = {
    "@stoplight/spectral-core": { createRulesetFunction },
    "@stoplight/spectral-formats": formats,
    "@stoplight/spectral-functions": Object.fromEntries(CORE.split(" ").map((name) => [name, core(name)])),
    "@stoplight/spectral-runtime": {
      printValue: (value) => (Array.isArray(value) ? "Array[]" : isObject(value) ? "Object{}" : String(stringify(value))),
    },
    "@stoplight/json": {
      isPlainObject,
      pointerToPath: (pointer) => decodeURIComponent(pointer).split("/").slice(1).map(unescaped),
    },
    "@stoplight/types": { DiagnosticSeverity: { Error: 0, Warning: 1, Information: 2, Hint: 3 } },
  };

  // ---- Modules

  let sources;
  const loaded = new Map();
  const defaultOf = (exported) => (exported?.__esModule || (isObject(exported) && exported.default) ? exported.default : exported);

  // Turns `import` and `export` statements into what a function's body can hold.
  function asScript(source) {
    const exported = [];
    const statement = (form) => RegExp(String.raw`(?<=^|[;}]|\*/)[ \t]*${form.source}`, "gm");
    const listed = (names) => names.split(",").map((one) => one.trim().split(/\s+as\s+/)).filter(([name]) => name);
    const body = source
      .replace(statement(/import\s*(?:([\w$]+)\s*,?\s*)?(?:\*\s*as\s+([\w$]+)|\{([^}]*)\})?\s*(?:from\s*)?(['"][^'"\n]+['"])(?:\s*(?:with|assert)\s*\{[^}]*\})?/),
        (_, main, whole, names, from) => [
          `require(${from});`,
          main && `const ${main} = __default(require(${from}));`,
          whole && `const ${whole} = require(${from});`,
          names && `const {${names.replace(/\s+as\s+/g, ": ")}\n} = require(${from});`,
        ].filter(Boolean).join(""))
      .replace(statement(/export\s*\*\s*from\s*(['"][^'"\n]+['"])/), "Object.assign(exports, require($1));")
      .replace(statement(/export\s*\{([^}]*)\}(?:\s*from\s*(['"][^'"\n]+['"]))?/), (_, names, from) => {
        exported.push(...listed(names).map(([name, as]) => [as ?? name, from ? `require(${from}).${name}` : name]));
        return "";
      })
      .replace(statement(/export\s+(default\s+)?(?=(?:const|let|var|class|(?:async\s+)?function)\b\s*\*?\s*([\w$]+))/), (_, main, name) => {
        exported.push([main ? "default" : name, name]);
        return " ";
      })
      .replace(statement(/export\s+default\b/), " exports.default =");
    const getters = exported.map(([as, name]) => `Object.defineProperty(exports, "${as}", { enumerable: true, get: () => ${name} });`);
    return `"use strict"; ${getters.join("")} Object.defineProperty(exports, "__esModule", { value: true }); ${body}`;
  }

  function load(path) {
    if (!loaded.has(path)) {
      const { source, imports } = sources[path];
      const module = { exports: path.endsWith(".json") ? parse(source) : {} };
      loaded.set(path, module);
      const require = (name) => {
        if (Object.hasOwn(imports, name)) return load(imports[name]);
        if (Object.hasOwn(packages, name)) return packages[name];
        throw new Error(`it imports "${name}", which is neither a file of the project nor a package in its node_modules, and functions have none of Node's own modules`);
      };
      const compile = (body) => new Function("module", "exports", "require", "__default", `{${body.replace(/^#!/, "//")}\n}`);
      let run;
      try {
        run = path.endsWith(".json") ? () => {} : compile(source);
      } catch {
        run = compile(asScript(source));
      }
      run.call(module.exports, module, module.exports, require, defaultOf);
    }
    return loaded.get(path).exports;
  }

  // ---- The document

  let inventory;

  function lazily(object, name, make) {
    let value;
    return Object.defineProperty(object, name, { enumerable: true, get: () => (value ??= make()) });
  }

  function open({ modules, formats: names, files, links }) {
    sources = modules;
    const found = new Set(names.map((name) => formats[name]));
    const documents = files.map(([source, text]) => lazily({ source, formats: found, diagnostics: [] }, "data", () => parse(text)));
    for (const one of documents) lazily(one, "parserResult", () => ({ data: one.data, diagnostics: [] }));
    inventory = {
      document: documents[0],
      source: documents[0].source,
      formats: found,
      referencedDocuments: Object.fromEntries(documents.slice(1).map((one) => [one.source, one])),
      findAssociatedItemForPath(place, resolved) {
        const [file, path, missing] = ask({ place, resolved: Boolean(resolved) });
        return { document: documents[file], path, missingPropertyPath: [...path, ...missing] };
      },
      get unresolved() {
        return documents[0].data;
      },
      get graph() {
        throw new Error((refused = "it reads documentInventory.graph, which only Spectral has"));
      },
    };
    lazily(inventory, "resolved", () => {
      const roots = files.map(([, text]) => parse(text));
      const ends = links.map(([file, path, targetFile, target]) => ({
        holder: path.length ? valueAt(roots[file], path.slice(0, -1)) : roots,
        key: path.length ? path.at(-1) : file,
        site: valueAt(roots[file], path),
        target: valueAt(roots[targetFile], target),
      }));
      const targets = new Map(ends.map(({ site, target }) => [site, target]));
      for (let { holder, key, target } of ends) {
        while (targets.has(target)) target = targets.get(target);
        holder[key] = target;
      }
      return roots[0];
    });
  }

  // ---- Requests

  function call({ script, options, rule, calls }, state) {
    const check = defaultOf(load(script));
    if (typeof check !== "function") throw new Error("it exports no function");
    const root = rule.resolved ? inventory.resolved : inventory.unresolved;
    const note = (index, faults) => {
      for (const { message, path } of faults ?? []) {
        const keys = path?.map((key) => (Number.isInteger(key) ? key : String(key)));
        state.faults.push([index, String(message ?? "").toWellFormed(), keys ?? null]);
      }
    };
    const started = now();
    for (const one of calls) {
      const index = state.done++;
      const path = (state.path = one.path ?? one);
      const context = { document: inventory.document, documentInventory: inventory, rule, path };
      const result = check(one.path ? one.value : valueAt(root, path), options, context);
      if (typeof result?.then === "function") {
        state.waiting++;
        result.then((faults) => (note(index, faults), state.waiting--)).catch((error) => fail(state, error, path));
      } else note(index, result);
      // The watchdog's time is meant for one call, so slow calls are answered a few at a time.
      if (now() - started > 500) break;
    }
  }

  function fail(state, error, path) {
    const told = error === null ? "InternalError: out of memory" : error?.name === "Error" ? error.message : String(error);
    state.error ??= told + (path ? ` (at #/${path.join("/")})` : "");
  }

  // What it returns gives the answer, once the engine has run the jobs of all promises.
  return (text) => {
    const state = { faults: [], done: 0, waiting: 0 };
    try {
      const request = parse(text);
      request.calls ? call(request, state) : open(request);
    } catch (error) {
      fail(state, error, state.path);
    }
    return () => {
      const error = refused ?? state.error ?? (state.waiting ? "its promise never settles" : null);
      return stringify(error ? { error: String(error).slice(0, 500).toWellFormed() } : { faults: state.faults, done: state.done });
    };
  };
})();
