package extract

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"
)

// longestFrontMatter keeps a rule (---) from making a whole file into YAML.
const longestFrontMatter = 64 << 10

// frontMatter reads the fields at the start of a Markdown file, in YAML between
// lines of --- or TOML between lines of +++. It returns where they end, which
// is 0 if what is there is not a list of names and values.
func frontMatter(file string) (text Text, end int) {
	fence := strings.TrimSpace(firstLine(file))
	if fence != "---" && fence != "+++" {
		return Text{}, 0
	}
	start := len(firstLine(file))
	for end = start; end < min(len(file), longestFrontMatter); {
		line := firstLine(file[end:])
		closing := strings.TrimRight(line, " \t\r\n")
		if closing == fence || closing == "..." {
			text = parseFrontMatter(fence, withLF(file[start:end]))
			if text.Title == "" && text.Fields == nil {
				break
			}
			return text, end + len(line)
		}
		end += len(line)
	}
	return Text{}, 0
}

func parseFrontMatter(fence, source string) Text {
	var fields []Field
	if fence == "+++" {
		var table map[string]any
		if toml.Unmarshal([]byte(source), &table) == nil {
			fields = tomlFields(nil, "", table)
		}
	} else {
		var document yaml.Node
		if yaml.Unmarshal([]byte(source), &document) == nil && len(document.Content) == 1 {
			fields = yamlFields(nil, "", document.Content[0])
		}
	}
	var text Text
	for _, f := range fields {
		f.Value = strings.ToValidUTF8(squeeze(f.Value), "\uFFFD")
		switch {
		case strings.EqualFold(f.Name, "title"):
			text.Title = f.Value
		case f.Name != "":
			text.Fields = append(text.Fields, f)
		}
	}
	return text
}

// addField adds a value. As in JSON tables, the values of a list are joined
// with commas, and inner keys make names such as author.name.
func addField(fields []Field, name, value string) []Field {
	i := slices.IndexFunc(fields, func(f Field) bool { return f.Name == name })
	if i < 0 {
		return append(fields, Field{name, value})
	}
	fields[i].Value += ", " + value
	return fields
}

func innerName(outer, key string) string { return strings.TrimPrefix(outer+"."+key, ".") }

// yamlFields takes each value as it is written, so that 007 and no stay so.
func yamlFields(fields []Field, name string, n *yaml.Node) []Field {
	switch n.Kind {
	case yaml.MappingNode:
		for i := 0; i+1 < len(n.Content); i += 2 {
			fields = yamlFields(fields, innerName(name, n.Content[i].Value), n.Content[i+1])
		}
	case yaml.SequenceNode:
		for _, item := range n.Content {
			fields = yamlFields(fields, name, item)
		}
	case yaml.ScalarNode:
		if n.Tag == "!!null" {
			return addField(fields, name, "")
		}
		return addField(fields, name, n.Value)
	}
	return fields
}

func tomlFields(fields []Field, name string, value any) []Field {
	switch v := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			fields = tomlFields(fields, innerName(name, key), v[key])
		}
	case []any:
		for _, item := range v {
			fields = tomlFields(fields, name, item)
		}
	case time.Time:
		return addField(fields, name, v.Format(time.RFC3339))
	default:
		return addField(fields, name, fmt.Sprint(v))
	}
	return fields
}
