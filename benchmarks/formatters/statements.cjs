// Reads file names from stdin, and prints for each what TypeScript's parser sees in it, as one line of JSON.
// The argument is the folder of the `typescript` package.
const crypto = require("crypto");
const fs = require("fs");
const ts = require(process.argv[2]);

function parts(node) {
  const children = [];
  ts.forEachChild(node, (child) => void children.push(child));
  return children.filter(
    (child) =>
      !(ts.isEmptyStatement(child) && node.statements) &&
      !ts.isSemicolonClassElement(child) &&
      !child.containsOnlyTriviaWhiteSpaces,
  );
}

// The tree, without parentheses, quotes and JSX's wrapping.
function shape(node) {
  const children = parts(node);
  const isGroup = ts.isParenthesizedExpression(node) || ts.isParenthesizedTypeNode(node);
  if (isGroup || (ts.isUnionTypeNode(node) && children.length === 1)) return shape(children[0]);
  if (ts.isJsxText(node)) return node.text.replace(/^\s*\n\s*|\s*\n\s*$/g, "").replace(/\s*\n\s*/g, " ");
  if (ts.isStringLiteral(node)) return node.parent.name === node ? node.text : ["string", node.text];
  if (ts.isToken(node)) return node.getText();
  const flags = node.flags & (ts.NodeFlags.BlockScoped | ts.NodeFlags.OptionalChain);
  return [node.kind, node.operator, flags, ...children.map(shape)];
}

for (const path of fs.readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  const text = fs.readFileSync(path, "utf8");
  const file = ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true);
  if (file.parseDiagnostics.length) continue;
  const bytes = (at) => Buffer.byteLength(text.slice(0, at));
  const statements = [];
  const comments = new Map();
  (function visit(node) {
    if (ts.isJSDoc(node)) return;
    const isMember = ts.isClassElement(node) && !ts.isSemicolonClassElement(node);
    if (isMember || (node.parent?.statements?.includes(node) && !ts.isEmptyStatement(node))) {
      // Without semicolons, a statement may end in one that stands lines below.
      const last = node.getLastToken();
      const isFar = last.getText() === ";" && last.getFullText().includes("\n");
      statements.push({
        start: bytes(node.getStart()),
        end: bytes(isFar ? last.pos : node.end),
        tree: crypto.createHash("sha1").update(JSON.stringify(shape(node))).digest("hex"),
        is_import: ts.isImportDeclaration(node),
      });
    }
    if (ts.isToken(node) && !ts.isJsxText(node)) {
      const note = (start, end) => void (end <= node.getStart() && comments.set(start, end));
      ts.forEachTrailingCommentRange(text, node.pos, note);
      ts.forEachLeadingCommentRange(text, node.pos, note);
    }
    node.getChildren().forEach(visit);
  })(file);
  console.log(JSON.stringify({ path, statements, comments: [...comments].map((span) => span.map(bytes)) }));
}
