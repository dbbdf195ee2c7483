"""Chinese messages about refactoring JavaScript and TypeScript."""

MESSAGES = {
    "javascript.small_tag": "{file} 把它用作 JSX 标签，而 {name} 在那里会被当成 HTML 元素。请选一个以大写字母开头的名字。",
    "javascript.other_kind": "{file} 无法接收 {origin} 中的这段代码：两者的语言、模块系统或导出方式不同。请选一个同类文件，或一个后缀相同的新文件。",
    "javascript.hides": "省略了后缀的导入原本指向 {hidden}，有了 {file} 之后会改指它。请把代码移入 {hidden}，或者换一个文件名。",
    "javascript.unspellable": "导入语句里得写 {specifier}，而其中的 {mark} 另有含义。请换一个不含它的路径。",
}
