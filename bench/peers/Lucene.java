import com.fasterxml.jackson.core.*;
import java.io.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.atomic.*;
import java.util.stream.*;
import org.apache.lucene.analysis.*;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.queryparser.classic.QueryParser;
import org.apache.lucene.search.*;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.store.FSDirectory;

/**
 * Lucene's side of the benchmark. Its arguments are one of:
 *
 * <pre>
 * index INDEX LANG SOURCE           index a folder of texts, or JSON Lines
 * merge INDEX                       merge to one segment
 * query INDEX LANG                  time the tasks on standard input, as internal/driver describes
 * judge INDEX LANG CORPUS QUERIES   index a judged collection and print a TREC run
 * version
 * </pre>
 */
public class Lucene {
  static final JsonFactory JSON = new JsonFactory();
  static final int COUNTED = 100;
  static final Map<String, String> ANALYZERS = Map.ofEntries(
      Map.entry("ar", "ar.Arabic"), Map.entry("ca", "ca.Catalan"), Map.entry("da", "da.Danish"),
      Map.entry("de", "de.German"), Map.entry("el", "el.Greek"), Map.entry("en", "en.English"),
      Map.entry("es", "es.Spanish"), Map.entry("fi", "fi.Finnish"), Map.entry("fr", "fr.French"),
      Map.entry("hi", "hi.Hindi"), Map.entry("hu", "hu.Hungarian"), Map.entry("it", "it.Italian"),
      Map.entry("ja", "cjk.CJK"), Map.entry("nl", "nl.Dutch"), Map.entry("no", "no.Norwegian"),
      Map.entry("pt", "pt.Portuguese"), Map.entry("ro", "ro.Romanian"), Map.entry("ru", "ru.Russian"),
      Map.entry("sv", "sv.Swedish"), Map.entry("th", "th.Thai"), Map.entry("tr", "tr.Turkish"),
      Map.entry("zh", "cjk.CJK"));

  static Analyzer analyzer;

  public static void main(String[] args) throws Exception {
    if (args[0].equals("version")) {
      System.out.println("Lucene " + org.apache.lucene.util.Version.LATEST + " on Java " + Runtime.version());
      return;
    }
    IndexSearcher.setMaxClauseCount(Integer.MAX_VALUE);
    FSDirectory dir = FSDirectory.open(Path.of(args[1]));
    if (args.length > 2) analyzer = analyzer(args[2], args[0].equals("judge"));
    switch (args[0]) {
      case "index" -> index(dir, Path.of(args[3]));
      case "merge" -> {
        try (IndexWriter w = new IndexWriter(dir, new IndexWriterConfig())) {
          w.forceMerge(1);
        }
      }
      case "query" -> time(searcher(dir));
      case "judge" -> {
        index(dir, Path.of(args[3]));
        judge(searcher(dir), Path.of(args[4]));
      }
      default -> throw new IllegalArgumentException("unknown command " + args[0]);
    }
  }

  /** Timed runs keep stop words, which phrases need; judged runs drop the analyzer's own. */
  static Analyzer analyzer(String lang, boolean dropStopWords) throws Exception {
    if (!ANALYZERS.containsKey(lang)) return new StandardAnalyzer();
    var type = Class.forName("org.apache.lucene.analysis." + ANALYZERS.get(lang) + "Analyzer").asSubclass(Analyzer.class);
    return dropStopWords
        ? type.getConstructor().newInstance()
        : type.getConstructor(CharArraySet.class).newInstance(CharArraySet.EMPTY_SET);
  }

  static void index(FSDirectory dir, Path source) throws IOException {
    IndexWriterConfig config = new IndexWriterConfig(analyzer)
        .setOpenMode(IndexWriterConfig.OpenMode.CREATE).setRAMBufferSizeMB(512).setUseCompoundFile(false);
    boolean folder = Files.isDirectory(source);
    try (IndexWriter w = new IndexWriter(dir, config);
        Stream<String> items = folder
            ? Files.find(source, 9, (p, attrs) -> attrs.isRegularFile()).map(Path::toString).sorted()
            : Files.newBufferedReader(source).lines()) {
      Iterator<String> next = items.iterator();
      inParallel(Runtime.getRuntime().availableProcessors(), () -> {
        for (List<String> batch; !(batch = take(next)).isEmpty(); )
          for (String item : batch) w.addDocument(folder ? fromFile(item) : fromRecord(item));
      });
    }
  }

  static synchronized List<String> take(Iterator<String> items) {
    List<String> batch = new ArrayList<>();
    while (batch.size() < 64 && items.hasNext()) batch.add(items.next());
    return batch;
  }

  static Document fromFile(String path) throws IOException {
    Document doc = document(path, Files.readString(Path.of(path)));
    // The last digit of an article's number, for filtered queries.
    doc.add(new StringField("digit", path.substring(path.length() - 5, path.length() - 4), Field.Store.NO));
    return doc;
  }

  static Document fromRecord(String line) throws IOException {
    Map<String, String> r = record(line);
    return document(r.getOrDefault("_id", r.get("id")), r.containsKey("title") ? r.get("title") + " " + r.get("text") : r.get("text"));
  }

  static Document document(String id, String text) {
    Document doc = new Document();
    doc.add(new StoredField("id", id));
    doc.add(new TextField("text", text, Field.Store.YES));
    return doc;
  }

  static Map<String, String> record(String line) throws IOException {
    Map<String, String> fields = new HashMap<>();
    try (JsonParser p = JSON.createParser(line)) {
      p.nextToken();
      for (String name; (name = p.nextFieldName()) != null; p.skipChildren()) fields.put(name, p.nextTextValue());
    }
    return fields;
  }

  static IndexSearcher searcher(FSDirectory dir) throws IOException {
    IndexSearcher s = new IndexSearcher(DirectoryReader.open(dir));
    s.setQueryCache(null);
    return s;
  }

  static List<Term> terms(String text) throws IOException {
    List<Term> terms = new ArrayList<>();
    try (TokenStream tokens = analyzer.tokenStream("text", text)) {
      CharTermAttribute token = tokens.addAttribute(CharTermAttribute.class);
      tokens.reset();
      while (tokens.incrementToken()) terms.add(new Term("text", token.toString()));
      tokens.end();
    }
    return terms;
  }

  static Query words(String text, Occur occur) throws IOException {
    List<Term> terms = terms(text);
    if (terms.size() == 1) return new TermQuery(terms.get(0));
    BooleanQuery.Builder q = new BooleanQuery.Builder();
    for (Term t : terms) q.add(new TermQuery(t), occur);
    return q.build();
  }

  /** Builds the common forms directly, which spares them the cost of Lucene's query parser. */
  static Query parse(String text) throws Exception {
    char first = text.charAt(0), last = text.charAt(text.length() - 1);
    if (first == '"' && last == '"') {
      PhraseQuery.Builder q = new PhraseQuery.Builder();
      for (Term t : terms(text)) q.add(t);
      return q.build();
    }
    if (first == '"' || first == '(' || last == '*' || last == '~') {
      QueryParser parser = new QueryParser("text", analyzer);
      parser.setFuzzyMinSim(1); // one edit, as in salient
      parser.setMultiTermRewriteMethod(MultiTermQuery.SCORING_BOOLEAN_REWRITE); // a wildcard is ranked, as in salient
      return parser.parse(text);
    }
    return words(text, first == '+' ? Occur.MUST : Occur.SHOULD);
  }

  record Task(List<String> queries, String mode, int k, int threads) {
    static Task read(String line) throws IOException {
      String[] f = line.split("\t");
      List<String> queries = Files.readAllLines(Path.of(f[0]));
      return new Task(queries.subList(0, Math.min(queries.size(), Integer.parseInt(f[1]))), f[2], Integer.parseInt(f[3]), Integer.parseInt(f[4]));
    }

    Query query(String text) throws Exception {
      if (!mode.equals("filter")) return parse(text);
      return new BooleanQuery.Builder().add(parse(text), Occur.MUST).add(new TermQuery(new Term("digit", "7")), Occur.FILTER).build();
    }

    double seconds(IndexSearcher s) {
      AtomicInteger next = new AtomicInteger();
      long start = System.nanoTime();
      inParallel(threads, () -> {
        for (int i; (i = next.getAndIncrement()) < queries.size(); ) {
          Query q = query(queries.get(i));
          if (mode.equals("count")) s.count(q);
          else s.search(q, new TopScoreDocCollectorManager(k, k));
        }
      });
      return (System.nanoTime() - start) / 1e9 / queries.size();
    }

    double matches(IndexSearcher s) throws Exception {
      int n = Math.min(COUNTED, queries.size());
      double sum = 0;
      for (String text : queries.subList(0, n)) sum += s.count(query(text));
      return sum / n;
    }
  }

  /** Runs every task in each round, which warms the JIT on all kinds of query, until none gains. */
  static void time(IndexSearcher s) throws Exception {
    List<Task> tasks = new ArrayList<>();
    for (String line : new String(System.in.readAllBytes()).split("\n")) tasks.add(Task.read(line));
    double[] best = new double[tasks.size()];
    Arrays.fill(best, Double.MAX_VALUE);
    long until = System.nanoTime() + 10_000_000_000L;
    for (int steadyRounds = 0; steadyRounds < 2 || System.nanoTime() < until; steadyRounds++) {
      for (int i = 0; i < best.length; i++) {
        double seconds = tasks.get(i).seconds(s);
        if (seconds < 0.95 * best[i]) steadyRounds = -1;
        best[i] = Math.min(best[i], seconds);
      }
    }
    for (int i = 0; i < best.length; i++) System.out.println(best[i] + " " + tasks.get(i).matches(s));
  }

  static void judge(IndexSearcher s, Path queries) throws IOException {
    String[] ids = new String[s.getIndexReader().maxDoc()];
    StoredFields stored = s.storedFields();
    for (int doc = 0; doc < ids.length; doc++) ids[doc] = stored.document(doc).get("id");
    try (PrintWriter out = new PrintWriter(System.out)) {
      for (String line : Files.readAllLines(queries)) {
        Map<String, String> q = record(line);
        int rank = 0;
        for (ScoreDoc hit : s.search(words(q.get("text"), Occur.SHOULD), 1000).scoreDocs)
          out.println(q.get("_id") + " Q0 " + ids[hit.doc] + " " + ++rank + " " + hit.score + " lucene");
      }
    }
  }

  interface Work {
    void run() throws Exception;
  }

  static void inParallel(int threads, Work work) {
    IntStream.range(0, threads).parallel().forEach(i -> {
      try {
        work.run();
      } catch (Exception e) {
        throw new RuntimeException(e);
      }
    });
  }
}
