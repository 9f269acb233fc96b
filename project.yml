title: "spacy-stwr"
description: "Train, evaluate and package an engine. docs/training.md explains the workflows."

vars:
  # A file of configs/, without its suffix.
  config: "compact"
  # A git URL, or the folder of a local copy.
  corpus_source: "https://github.com/redewiedergabe/corpus.git"
  corpus_commit: "45abfcf5f9c2a3d9a903f5c68f8f5b36bbce5563"
  split: "corpus/split.tsv"
  # "restart", or "resume" to go on from the last checkpoint.
  start: "restart"
  gpu: -1
  # The split that `evaluate` scores. Choose everything on dev, and keep test for the end.
  evaluate_on: "dev"
  # For `finetune`: the file that `review` saved, the engine to continue from, and for how long.
  corrections: "corrections.jsonl"
  engine: "compact"
  steps: 100
  # For `distil`: the teacher, and how many words of the part free_indirect it labels.
  teacher: "transformer"
  teacher_words: 1250000
  # For `pretrain`: the folder of text that the embeddings of a crf config learn from.
  texts: "assets/corpus/train"
  # For `crf-experiments`: "_small", or "" for the paper's sizes; and a folder with train, dev and test.
  size: "_small"
  corpus: "assets/corpus"
  # For `crf-brief`: the steps of each run, and the share of the part main that it learns from.
  brief_steps: 160
  brief_share: 0.25
  # For `characters`: the novels and the news, each a git URL or the folder of a local copy.
  novels_source: "https://github.com/COST-ELTeC/ELTeC-deu.git"
  novels_commit: "d1eed488bd579ee95151b1a291a0056a90c36fa4"
  novels_split: "corpus/novels/split.tsv"
  news_source: "https://github.com/uhh-lt/german-news-quotation-attribution-2024.git"
  news_commit: "74e7bd6d1b57b662865f570c4d1de26ff15d2689"
  news_split: "corpus/news/split.tsv"
  characters_config: "configs/characters.cfg"
  characters_name: "custom"
  # And two more collections of books, each a git URL or the folder of a local copy.
  swiss_source: "https://github.com/COST-ELTeC/ELTeC-gsw.git"
  swiss_commit: "52c3682bd0d0ec30804dbb14eb25df15fec89213"
  swiss_split: "corpus/books/swiss/split.tsv"
  classics_source: "https://github.com/computationalstylistics/68_german_novels.git"
  classics_commit: "4cc71e1d44647244b3df29474180a8a5e4fe8290"
  classics_split: "corpus/books/classics/split.tsv"
  # The engine that teaches compact, and the number in the names of the new weights.
  release_teacher: "training/release/teacher/model-last"
  release_number: 4
  version: "0.3.0"

directories: ["assets", "training", "packages"]

workflows:
  train: [download, convert, fit, tune, evaluate]
  package: [build-package]
  finetune: [fit-corrections]
  characters: [get-novels, get-books, get-news, fit-characters, evaluate-characters]
  distil: [download, convert, label, fit-student]
  release:
    [download, convert, get-novels, get-books, get-news, release-teacher, release-student,
     release-characters]
  features-lexicon: [download, convert, derive-lexicon, train-vectors]
  features-tables: [download, convert, rerun-tables]
  crf-tables: [download, convert, crf-experiments]
  crf-brief-tables: [download, convert, crf-brief]
  smoke: [smoke-data, smoke-fit, smoke-evaluate]

# Single quotes go around a whole argument, and only in a call of spacy_stwr: on Windows they reach
# the program, and ours takes them off.
commands:
  - name: download
    help: "Fetch the corpus files of the split list, and verify their checksums"
    script:
      - "python -m spacy_stwr download '${vars.split}' assets/source --source '${vars.corpus_source}' --commit ${vars.corpus_commit}"

  - name: convert
    help: "Convert the corpus into gold JSON Lines"
    script:
      - "python -m spacy_stwr convert '${vars.split}' assets/source assets/corpus"

  - name: fit
    help: "Train the config"
    script:
      - "python -m spacy_stwr train configs/${vars.config}.cfg -o training/${vars.config} --gpu-id ${vars.gpu} --${vars.start}"

  - name: tune
    help: "Choose thresholds and calibrate the score on dev"
    script:
      - "python -m spacy_stwr tune training/${vars.config}/model-last assets/corpus/dev"

  - name: evaluate
    help: "Score the trained pipeline"
    script:
      - "python -m spacy_stwr evaluate assets/corpus/${vars.evaluate_on} --engine training/${vars.config}/model-last"

  - name: build-package
    help: "Make an installable package of the trained pipeline"
    script:
      - "python -m spacy package training/${vars.config}/model-last packages --name stwr_${vars.config} --version ${vars.version} --build wheel --force"

  - name: fit-corrections
    help: "Learn from the passages that you have checked, and say whether that helped"
    script:
      - "python -m spacy_stwr finetune configs/finetune.cfg '${vars.corrections}' -o training/finetune --engine '${vars.engine}' --run.steps ${vars.steps} --gpu-id ${vars.gpu} --${vars.start}"

  - name: get-novels
    help: "Fetch and verify the novels, and join them with their labels"
    script:
      - "python -m spacy_stwr download '${vars.novels_split}' assets/novels-source --source '${vars.novels_source}' --commit ${vars.novels_commit}"
      - "python -m spacy_stwr convert '${vars.novels_split}' assets/novels-source assets/novels --kind novels"
      - "python -m spacy_stwr convert '${vars.novels_split}' assets/novels-source assets/voices --kind voices"

  - name: get-books
    help: "Fetch and verify the two further collections, and join them with their labels"
    script:
      - "python -m spacy_stwr download '${vars.swiss_split}' assets/swiss-source --source '${vars.swiss_source}' --commit ${vars.swiss_commit}"
      - "python -m spacy_stwr download '${vars.classics_split}' assets/classics-source --source '${vars.classics_source}' --commit ${vars.classics_commit}"
      - "python -m spacy_stwr convert '${vars.swiss_split}' assets/swiss-source assets/books --kind novels"
      - "python -m spacy_stwr convert '${vars.classics_split}' assets/classics-source assets/books --kind novels"

  - name: get-news
    help: "Fetch, verify and convert the news articles"
    script:
      - "python -m spacy_stwr download '${vars.news_split}' assets/news-source --source '${vars.news_source}' --commit ${vars.news_commit}"
      - "python -m spacy_stwr convert '${vars.news_split}' assets/news-source assets/news --kind news"

  - name: fit-characters
    help: "Train stwr_characters on an engine's stretches, and calibrate it on dev"
    script:
      - "python -m spacy_stwr train-characters '${vars.characters_config}' -o training/characters --run.engine '${vars.engine}' --run.name '${vars.characters_name}'"

  - name: evaluate-characters
    help: "Score it on the books and novels, without and with their casts, and on the news of dev"
    script:
      - "python -m spacy_stwr evaluate assets/books/${vars.evaluate_on} --engine training/characters/model-last"
      - "python -m spacy_stwr evaluate assets/books/${vars.evaluate_on} --engine training/characters/model-last --gold-cast"
      - "python -m spacy_stwr evaluate assets/novels/${vars.evaluate_on} --engine training/characters/model-last"
      - "python -m spacy_stwr evaluate assets/novels/${vars.evaluate_on} --engine training/characters/model-last --gold-cast"
      - "python -m spacy_stwr evaluate assets/news/dev.jsonl --engine training/characters/model-last"

  - name: label
    help: "Have the teacher label the train split's texts"
    script:
      - "python -m spacy_stwr label assets/corpus/train/free_indirect.jsonl assets/corpus/train/teacher --engine '${vars.teacher}' --words ${vars.teacher_words}"
      - "python -m spacy_stwr label assets/corpus/train/main.jsonl assets/corpus/train/full_nonfict.jsonl assets/corpus/train/indirect.jsonl assets/corpus/train/samples.jsonl assets/corpus/train/teacher --engine '${vars.teacher}'"

  - name: fit-student
    help: "Train the compact engine on the teacher's labels and on gold, then tune and score it"
    script:
      - "python -m spacy_stwr train configs/student.cfg -o training/student --gpu-id ${vars.gpu} --${vars.start}"
      - "python -m spacy_stwr tune training/student/model-last assets/corpus/dev"
      - "python -m spacy_stwr evaluate assets/corpus/${vars.evaluate_on} --engine training/student/model-last"

  - name: release-teacher
    help: "Train transformer, or what is left of its run, and tune and score it"
    outputs: [training/release/teacher/model-last]
    script:
      - "python -m spacy_stwr convert '${vars.news_split}' assets/news-source assets/news --kind news --links"
      - "python -m spacy_stwr train configs/release/teacher.cfg -o training/release/teacher --gpu-id ${vars.gpu} --finish"
      - "python -m spacy_stwr tune training/release/teacher/model-last assets/corpus/dev assets/voices/dev.jsonl assets/news/dev.jsonl --name transformer-${vars.release_number}"
      - "python -m spacy_stwr evaluate assets/corpus/${vars.evaluate_on} --engine training/release/teacher/model-last"
      - "python -m spacy_stwr evaluate assets/voices/${vars.evaluate_on}.jsonl --engine training/release/teacher/model-last"
      - "python -m spacy_stwr evaluate assets/news/${vars.evaluate_on}.jsonl --engine training/release/teacher/model-last"

  - name: release-student
    help: "Train compact on gold and on the teacher's labels, or what is left of its run, and tune and score it"
    outputs: [training/release/student/model-last]
    script:
      - "python -m spacy_stwr convert '${vars.news_split}' assets/news-source assets/news --kind news --links"
      - "python -m spacy_stwr convert '${vars.novels_split}' assets/novels-source assets/texts --kind texts"
      - "python -m spacy_stwr convert '${vars.swiss_split}' assets/swiss-source assets/texts --kind texts"
      - "python -m spacy_stwr convert '${vars.classics_split}' assets/classics-source assets/texts --kind texts"
      - "python -m spacy_stwr train configs/release/student.cfg -o training/release/student --paths.teacher '${vars.release_teacher}' --gpu-id ${vars.gpu} --finish"
      - "python -m spacy_stwr tune training/release/student/model-last assets/corpus/dev assets/voices/dev.jsonl assets/news/dev.jsonl --name compact-${vars.release_number}"
      - "python -m spacy_stwr evaluate assets/corpus/${vars.evaluate_on} --engine training/release/student/model-last"
      - "python -m spacy_stwr evaluate assets/voices/${vars.evaluate_on}.jsonl --engine training/release/student/model-last"
      - "python -m spacy_stwr evaluate assets/news/${vars.evaluate_on}.jsonl --engine training/release/student/model-last"

  - name: release-characters
    help: "Train stwr_characters on the new compact engine's stretches, and score it on the books"
    deps: [training/release/student/model-last]
    outputs: [training/release/characters/model-last]
    script:
      - "python -m spacy_stwr train-characters '${vars.characters_config}' -o training/release/characters --run.engine training/release/student/model-last --run.name characters-${vars.release_number}"
      - "python -m spacy_stwr evaluate assets/books/${vars.evaluate_on} --engine training/release/characters/model-last"

  - name: derive-lexicon
    help: "Derive the reporting words and person nouns anew. Train the features engine after it"
    script:
      - "python -m spacy_stwr lexicon assets/corpus/train training/lexicon"

  - name: train-vectors
    help: "Train the historical word vectors anew. Train the features engine after it"
    script:
      - "python -m spacy_stwr vectors assets/corpus/train training/lexicon"

  - name: rerun-tables
    help: "Rerun the search and the three tables of Schricker et al. 2019"
    script:
      - "python -m spacy_stwr tables configs/search/2019.cfg assets/corpus/train/main.jsonl assets/corpus/test/main.jsonl"

  - name: pretrain
    help: "Train a crf config's embeddings: fastText and two character models, or an adapted BERT"
    script:
      - "python -m spacy_stwr pretrain configs/${vars.config}.cfg --paths.texts '${vars.texts}'"

  - name: crf-experiments
    help: "Train the variants of Brunner et al. 2020, and print that paper's tables"
    script:
      - "python -m spacy_stwr experiments configs/crf_flair${vars.size}.cfg configs/crf_bert${vars.size}.cfg '${vars.corpus}/test' -o training/experiments --scores benchmarks/crf_scores.jsonl --paths.train '${vars.corpus}/train' --paths.dev '${vars.corpus}/dev'"

  - name: crf-results
    help: "Print the tables of the runs that have ended, without training"
    script:
      - "python -m spacy_stwr experiments --show benchmarks/crf_scores.jsonl"

  - name: crf-brief
    help: "The same experiments in about one core-hour: less text, fewer steps, and test's part main"
    script:
      - "python -m spacy_stwr pretrain configs/crf_flair_small.cfg --paths.fasttext training/brief/fasttext.safetensors --paths.characters training/brief/characters.safetensors --embeddings.fasttext.words 600000 --embeddings.characters.words 250000"
      - "python -m spacy_stwr pretrain configs/crf_bert_small.cfg --paths.bert training/brief/bert --embeddings.adaptation.words 8000"
      - >-
        python -m spacy_stwr experiments configs/crf_flair_small.cfg configs/crf_bert_small.cfg
        assets/corpus/test/main.jsonl -o training/brief --run.steps ${vars.brief_steps}
        --paths.fasttext training/brief/fasttext.safetensors
        --paths.characters training/brief/characters.safetensors --paths.bert training/brief/bert
        --corpora.train.shares '{"main": ${vars.brief_share}, "free_indirect": 0.04}'
        --corpora.dev.limits '{"main": 20, "free_indirect": 1}'

  - name: smoke-data
    help: "Verify and convert the project's own small sample"
    script:
      - "python -m spacy_stwr convert corpus/sample/split.tsv corpus/sample assets/smoke"

  - name: smoke-fit
    help: "Train and tune the compact engine on the sample"
    script:
      - "python -m spacy_stwr train configs/compact.cfg -o training/smoke --paths.train assets/smoke/train --paths.dev assets/smoke/dev --components.stwr_classifier.engine.embedder.second.words 5000 --run.steps 120 --run.batch_size 2 --training.eval_frequency 60 --training.optimizer.learn_rate.warmup 10"
      - "python -m spacy_stwr tune training/smoke/model-last assets/smoke/dev"

  - name: smoke-evaluate
    help: "Score it on the sample"
    script:
      - "python -m spacy_stwr evaluate assets/smoke/test --engine training/smoke/model-last"
