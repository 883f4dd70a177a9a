package cluster

// These build the parts of OpenSearch's query language that are used throughout.

func term(field string, value any) object { return object{"term": object{field: value}} }

func oneOf(field string, values []string) object {
	var some []object
	for ; len(values) > maxValues; values = values[maxValues:] {
		some = append(some, oneOf(field, values[:maxValues]))
	}
	return anyOf(append(some, object{"terms": object{field: append([]string{}, values...)}})...)
}

func anyOf(queries ...object) object {
	switch len(queries) {
	case 0:
		return object{"match_none": object{}}
	case 1:
		return queries[0]
	}
	return object{"bool": object{"should": queries}}
}

func allOf(queries ...object) object {
	if len(queries) == 1 {
		return queries[0]
	}
	return object{"bool": object{"filter": queries}}
}

func not(q object) object { return object{"bool": object{"must_not": q}} }

func isDocument() object { return not(object{"exists": object{"field": "kind"}}) }
