//! tantivy's side of the benchmark. Its arguments are one of:
//!
//! ```text
//! index INDEX LANG SOURCE   index a folder of texts, or JSON Lines
//! merge INDEX               merge to one segment
//! query INDEX LANG          time the tasks on standard input, as internal/driver describes
//! version
//! ```

mod analysis;
mod queries;

use std::io::BufRead;
use std::path::Path;
use std::time::Instant;
use std::{env, fs, io};

use tantivy::collector::{Count, TopDocs};
use tantivy::indexer::NoMergePolicy;
use tantivy::schema::{IndexRecordOption, STORED, Schema, TextFieldIndexing, TextOptions};
use tantivy::{Index, IndexWriter, doc};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const BUFFER: usize = 512 << 20;
const COUNTED: usize = 100;

fn main() -> Result<()> {
    let args: Vec<String> = env::args().skip(1).collect();
    match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["version"] => println!("{}", tantivy::version_string().split(',').next().unwrap_or_default()),
        ["index", path, lang, source] => index(path, lang, Path::new(source))?,
        ["merge", path] => merge(path)?,
        ["query", path, lang] => time(path, lang)?,
        _ => return Err("unknown command".into()),
    }
    Ok(())
}

fn index(path: &str, lang: &str, source: &Path) -> Result<()> {
    let mut schema = Schema::builder();
    let indexing = TextFieldIndexing::default().set_index_option(IndexRecordOption::WithFreqsAndPositions);
    let id = schema.add_text_field("id", STORED);
    let text = schema.add_text_field("text", TextOptions::default().set_indexing_options(indexing).set_stored());
    fs::create_dir_all(path)?;
    let index = Index::create_in_dir(path, schema.build())?;
    index.tokenizers().register("default", analysis::analyzer(lang));
    let mut writer: IndexWriter = index.writer(BUFFER)?;
    writer.set_merge_policy(Box::new(NoMergePolicy)); // merging is not timed for any engine
    if source.is_dir() {
        for folder in fs::read_dir(source)? {
            for file in fs::read_dir(folder?.path())? {
                let file = file?.path();
                writer.add_document(doc!(id => file.display().to_string(), text => fs::read_to_string(&file)?))?;
            }
        }
    } else {
        for line in io::BufReader::new(fs::File::open(source)?).lines() {
            let record: serde_json::Value = serde_json::from_str(&line?)?;
            let field = |name: &str| record[name].as_str().unwrap_or_default();
            writer.add_document(doc!(id => field("id"), text => field("text")))?;
        }
    }
    writer.commit()?;
    Ok(())
}

fn merge(path: &str) -> Result<()> {
    let index = Index::open_in_dir(path)?;
    let mut writer: IndexWriter = index.writer(BUFFER)?;
    writer.merge(&index.searchable_segment_ids()?).wait()?;
    writer.garbage_collect_files().wait()?;
    Ok(writer.wait_merging_threads()?)
}

fn time(path: &str, lang: &str) -> Result<()> {
    let index = Index::open_in_dir(path)?;
    let searcher = index.reader()?.searcher();
    let mut parser = queries::Parser::new(&searcher, analysis::analyzer(lang))?;
    for task in io::stdin().lines() {
        let task = task?;
        let [file, sample, mode, k, _] = task.split('\t').collect::<Vec<_>>()[..] else {
            return Err(format!("bad task {task:?}").into());
        };
        let all = fs::read_to_string(file)?;
        let texts: Vec<&str> = all.lines().take(sample.parse()?).collect();
        let top = TopDocs::with_limit(k.parse()?).order_by_score();
        let (mut best, began) = (f64::MAX, Instant::now());
        for _ in 0..5 {
            let start = Instant::now();
            for text in &texts {
                let query = parser.parse(text)?;
                if mode == "count" {
                    searcher.search(&query, &Count)?;
                } else {
                    searcher.search(&query, &top)?;
                }
            }
            best = best.min(start.elapsed().as_secs_f64() / texts.len() as f64);
            if began.elapsed().as_secs() >= 2 {
                break;
            }
        }
        let counted = &texts[..texts.len().min(COUNTED)];
        let mut matches = 0;
        for text in counted {
            matches += searcher.search(&parser.parse(text)?, &Count)?;
        }
        println!("{best} {}", matches as f64 / counted.len() as f64);
    }
    Ok(())
}
