"""What people use instead of Lager, each as a program of its own: `python -m benchmarks.peers script|lda ...`."""

import re
import sys

import pandas as pd

SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")


def script(reviews_file: str, labels_file: str, out: str) -> None:
    """The hand-written script: split, TF-IDF, fit an SVM to the labels, and label every sentence."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.svm import LinearSVC

    texts = pd.read_parquet(reviews_file, columns=["id", "text"]).set_index("id")["text"]
    labels = pd.read_csv(labels_file, dtype={"review_id": str}).query("aspect != 'ambiguous'")
    rows = [(id, sentence) for id, text in texts.items() for sentence in SENTENCE_END.split(text) if sentence]
    sentences = pd.DataFrame(rows, columns=["id", "text"])
    words = TfidfVectorizer(sublinear_tf=True)
    features = words.fit_transform(sentences["text"])
    examples = [texts[row.review_id][row.start : row.end] for row in labels.itertuples()]
    model = LinearSVC().fit(words.transform(examples), labels["aspect"])
    sentences.assign(aspect=model.predict(features)).drop(columns="text").to_parquet(out)


def lda(reviews_file: str) -> None:
    """tomotopy's LDA over sentences: 10 topics, 50 iterations, every core."""
    import tomotopy

    model = tomotopy.LDAModel(k=10, seed=0)
    for text in pd.read_parquet(reviews_file, columns=["text"])["text"]:
        for sentence in SENTENCE_END.split(text):
            if words := re.findall(r"\w+", sentence.lower()):
                model.add_doc(words)
    model.train(50, workers=0)


if __name__ == "__main__":
    script(*sys.argv[2:]) if sys.argv[1] == "script" else lda(*sys.argv[2:])
