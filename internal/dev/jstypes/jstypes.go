// Package jstypes describes Go types, as encoding/json writes them, in JSDoc. The shapes come from reflection, and the
// comments and the values of each enumeration from the source.
package jstypes

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

// Writer collects the definitions that its types need.
type Writer struct {
	Root string   // the module's directory
	Own  []string // the packages whose types are not prefixed with the package's name

	defined  map[string]reflect.Type
	typedefs map[string]string
	sources  map[string][]*ast.File
}

// Typedefs returns a comment for each named type so far.
func (w *Writer) Typedefs() (text string) {
	for _, name := range slices.Sorted(maps.Keys(w.typedefs)) {
		text += w.typedefs[name] + "\n"
	}
	return text
}

// Type returns the expression for a type. It panics at one that it cannot describe.
func (w *Writer) Type(t reflect.Type) string {
	switch kind := t.Kind(); {
	case kind == reflect.Interface:
		return "unknown"
	case kind == reflect.Bool:
		return "boolean"
	case kind >= reflect.Int && kind <= reflect.Float64:
		return "number"
	case kind == reflect.String:
		return w.enumeration(t)
	case t == reflect.TypeFor[[]byte]():
		return "string"
	case kind == reflect.Pointer:
		return w.Type(t.Elem()) + " | null"
	case kind == reflect.Map:
		return "Record<string, " + w.Type(t.Elem()) + ">"
	case kind == reflect.Slice:
		return "Array<" + w.Type(t.Elem()) + ">"
	case kind == reflect.Array && t.Name() == "":
		return w.tuple(t)
	case (kind == reflect.Array || kind == reflect.Struct) && t.Name() != "":
		return w.define(t)
	}
	panic(fmt.Sprint("jstypes cannot describe ", t))
}

func (w *Writer) tuple(t reflect.Type) string {
	return "[" + strings.Join(slices.Repeat([]string{w.Type(t.Elem())}, t.Len()), ", ") + "]"
}

func (w *Writer) define(t reflect.Type) string {
	name := capital(t.Name())
	if pkg := path.Base(t.PkgPath()); !slices.Contains(w.Own, pkg) {
		name = capital(pkg) + name
	}
	if w.defined == nil {
		w.defined, w.typedefs = map[string]reflect.Type{}, map[string]string{}
	}
	if other, ok := w.defined[name]; ok && other != t {
		panic(fmt.Sprint(t, " and ", other, " would both be ", name))
	} else if ok {
		return name
	}
	w.defined[name] = t
	_, doc := w.declaration(t)
	lines := []string{doc}
	if t.Kind() == reflect.Array {
		lines = append(lines, fmt.Sprintf("@typedef {%s} %s", w.tuple(t), name))
	} else {
		lines = append(append(lines, "@typedef {object} "+name), w.properties(t)...)
	}
	lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" })
	w.typedefs[name] = "/**\n * " + strings.Join(lines, "\n * ") + "\n */\n"
	return name
}

func (w *Writer) properties(t reflect.Type) (lines []string) {
	comments := map[string]string{}
	spec, _ := w.declaration(t)
	for _, field := range spec.Type.(*ast.StructType).Fields.List {
		for _, name := range field.Names {
			comments[name.Name] = oneLine(cmp.Or(field.Comment, field.Doc))
		}
	}
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case field.Anonymous && name == "":
			lines = append(lines, w.properties(field.Type)...)
		case field.IsExported() && name != "-":
			if name = cmp.Or(name, field.Name); strings.Contains(options, "omit") {
				name = "[" + name + "]"
			}
			lines = append(lines, strings.TrimSpace(fmt.Sprintf("@property {%s} %s %s", w.Type(field.Type), name, comments[field.Name])))
		}
	}
	return lines
}

// enumeration returns the constants of a string type and its zero value, or plain string if it has none.
func (w *Writer) enumeration(t reflect.Type) string {
	values := []string{`""`}
	for _, decl := range w.declarations(t, token.CONST) {
		for _, spec := range decl.Specs {
			constant := spec.(*ast.ValueSpec)
			if name, ok := constant.Type.(*ast.Ident); ok && name.Name == t.Name() {
				if text, ok := constant.Values[0].(*ast.BasicLit); ok && !slices.Contains(values, text.Value) {
					values = append(values, text.Value)
				}
			}
		}
	}
	if len(values) == 1 {
		return "string"
	}
	return strings.Join(values, " | ")
}

func (w *Writer) declaration(t reflect.Type) (spec *ast.TypeSpec, doc string) {
	for _, decl := range w.declarations(t, token.TYPE) {
		for _, spec := range decl.Specs {
			if spec := spec.(*ast.TypeSpec); spec.Name.Name == t.Name() {
				return spec, capital(oneLine(cmp.Or(spec.Doc, decl.Doc)))
			}
		}
	}
	panic(fmt.Sprint("jstypes cannot find the source of ", t))
}

// declarations returns those of a kind in a type's package.
func (w *Writer) declarations(t reflect.Type, kind token.Token) (found []*ast.GenDecl) {
	_, dir, inModule := strings.Cut(t.PkgPath(), "/")
	if w.sources == nil {
		w.sources = map[string][]*ast.File{}
	}
	if inModule && w.sources[dir] == nil {
		names, _ := filepath.Glob(filepath.Join(w.Root, dir, "*.go"))
		for _, name := range names {
			file, _ := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments) // it has been compiled
			w.sources[dir] = append(w.sources[dir], file)
		}
	}
	for _, file := range w.sources[dir] {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == kind {
				found = append(found, decl)
			}
		}
	}
	return found
}

func oneLine(comment *ast.CommentGroup) string {
	return strings.Join(strings.Fields(comment.Text()), " ")
}

func capital(text string) string {
	first := min(1, len(text))
	return strings.ToUpper(text[:first]) + text[first:]
}
