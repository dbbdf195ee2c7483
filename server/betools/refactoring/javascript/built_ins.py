"""Names that the language, browsers and Node.js define."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


RESERVED = _words("""
    arguments await break case catch class const continue debugger default delete do else enum eval export
    extends false finally for function if implements import in instanceof interface let new null package
    private protected public return static super switch this throw true try typeof undefined var void while
    with yield
""")
PRIMITIVE_TYPES = _words("any bigint boolean never number object string symbol unknown")

SEALED_TYPES = _words(
    "Array Date Map Promise ReadonlyArray ReadonlyMap ReadonlySet RegExp Set WeakMap WeakSet"
)
"""A value of one of these types is hardly ever an object of the project."""

WRAPPING_TYPES = _words("NonNullable Omit Partial Pick Readonly Required")
"""These have the members of their first argument."""

GLOBAL_OBJECTS = _words("global globalThis self window")

GLOBALS = SEALED_TYPES | _words("""
    AbortController ArrayBuffer BigInt Blob Boolean Buffer Error Event EventTarget File FormData Function
    Headers Intl JSON Math Number Object Proxy RangeError Record Reflect Request Response String Symbol
    SyntaxError TextDecoder TextEncoder TypeError URL URLSearchParams Uint8Array WebSocket clearInterval
    clearTimeout console crypto decodeURIComponent document encodeURIComponent fetch isFinite isNaN
    localStorage navigator parseFloat parseInt performance process queueMicrotask requestAnimationFrame
    setImmediate setInterval setTimeout structuredClone
""")
"""The common ones. Any other name that nothing binds is doubted, which only makes `left` longer."""

STANDARD_METHODS = _words("""
    addEventListener addListener appendChild arrayBuffer charAt charCodeAt codePointAt createElement
    dispatchEvent endsWith findIndex findLast findLastIndex flatMap forEach formData getAll getAttribute
    getBoundingClientRect getContext getDate getDay getElementById getFullYear getHeader getHours getItem
    getMinutes getMonth getReader getSeconds getTime hasAttribute hasOwnProperty indexOf insertBefore
    lastIndexOf listenerCount localeCompare matchAll padEnd padStart pipeThrough pipeTo postMessage
    preventDefault querySelector querySelectorAll reduceRight removeAllListeners removeAttribute removeChild
    removeEventListener removeItem removeListener replaceAll replaceChild scrollIntoView scrollTo setAttribute
    setDate setHeader setItem setProperty setState setTime setTimeout startsWith stopPropagation toFixed
    toISOString toJSON toLocaleString toLowerCase toSorted toString toUpperCase trimEnd trimStart valueOf
    writeHead
""")
"""The common ones of several words. Any call of a method of one word is left in any case."""

NODE_MODULES = _words("""
    assert async_hooks buffer child_process cluster console constants crypto dgram dns domain events fs http
    http2 https inspector module net os path perf_hooks process punycode querystring readline repl stream
    string_decoder timers tls tty url util v8 vm worker_threads zlib
""")

CALLED_BY_NAME = _words("""
    attributeChangedCallback componentDidCatch componentDidMount componentDidUpdate componentWillUnmount
    connectedCallback constructor disconnectedCallback getDerivedStateFromError getDerivedStateFromProps
    handleEvent shouldComponentUpdate then toJSON toString valueOf
""")
"""Methods that the language or a well-known framework calls without any code that spells the call."""
