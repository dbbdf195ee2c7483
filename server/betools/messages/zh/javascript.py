"""Chinese messages about refactoring JavaScript and TypeScript."""

MESSAGES = {
    "javascript.small_tag": "{file} 把它用作 JSX 标签，而 {name} 在那里会被当成 HTML 元素。请选一个以大写字母开头的名字。",
    "javascript.other_kind": "{file} 无法接收 {origin} 中的这段代码：两者的语言、模块系统或导出方式不同。请选一个同类文件，或一个后缀相同的新文件。",
}
