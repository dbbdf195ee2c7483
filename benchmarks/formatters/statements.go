// Reads file names from stdin, and prints for each what go/parser sees in it, as one line of JSON.
package main

import (
	"bufio"
	"crypto/sha1"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
)

type statement struct {
	Start    int    `json:"start"`
	End      int    `json:"end"`
	Tree     string `json:"tree"`
	IsImport bool   `json:"is_import"`
}

type parsed struct {
	Path       string      `json:"path"`
	Statements []statement `json:"statements"`
	Comments   [][2]int    `json:"comments"`
}

func main() {
	out := json.NewEncoder(os.Stdout)
	for paths := bufio.NewScanner(os.Stdin); paths.Scan(); {
		files := token.NewFileSet()
		tree, err := parser.ParseFile(files, paths.Text(), nil, parser.ParseComments)
		if err != nil {
			continue
		}
		found := parsed{paths.Text(), []statement{}, [][2]int{}}
		offset := files.File(tree.Pos()).Offset
		ast.Inspect(tree, func(parent ast.Node) bool {
			for _, node := range statementsIn(parent) {
				_, isImport := node.(*ast.ImportSpec)
				each := statement{offset(node.Pos()), offset(node.End()), shape(node), isImport}
				found.Statements = append(found.Statements, each)
			}
			return true
		})
		for _, group := range tree.Comments {
			for _, comment := range group.List {
				found.Comments = append(found.Comments, [2]int{offset(comment.Pos()), offset(comment.End())})
			}
		}
		out.Encode(found)
	}
}

func statementsIn(parent ast.Node) (nodes []ast.Node) {
	var list []ast.Stmt
	switch parent := parent.(type) {
	case *ast.File:
		for _, declaration := range parent.Decls {
			nodes = append(nodes, declaration)
		}
	case *ast.GenDecl:
		for _, spec := range parent.Specs {
			if parent.Lparen.IsValid() {
				nodes = append(nodes, spec)
			}
		}
	case *ast.BlockStmt:
		list = parent.List
	case *ast.CaseClause:
		list = parent.Body
	case *ast.CommClause:
		list = parent.Body
	}
	for _, each := range list {
		switch each.(type) {
		case *ast.EmptyStmt, *ast.CaseClause, *ast.CommClause:
		default:
			nodes = append(nodes, each)
		}
	}
	return nodes
}

// shape is a digest of the tree, without parentheses.
func shape(root ast.Node) string {
	digest := sha1.New()
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		var detail any
		switch node := node.(type) {
		case *ast.ParenExpr:
			ast.Inspect(node.X, visit)
			return false
		case *ast.EmptyStmt, *ast.CommentGroup:
			return false
		case *ast.Ident:
			detail = node.Name
		case *ast.BasicLit:
			detail = node.Value
		case *ast.BinaryExpr:
			detail = node.Op
		case *ast.UnaryExpr:
			detail = node.Op
		case *ast.AssignStmt:
			detail = node.Tok
		case *ast.IncDecStmt:
			detail = node.Tok
		case *ast.BranchStmt:
			detail = node.Tok
		case *ast.GenDecl:
			detail = node.Tok
		}
		fmt.Fprintf(digest, "%T %v\n", node, detail)
		return true
	}
	ast.Inspect(root, visit)
	return fmt.Sprintf("%x", digest.Sum(nil))
}
