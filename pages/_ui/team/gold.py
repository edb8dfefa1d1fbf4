import polars as pl
import streamlit as st

from annotations import qualification
from lager_core import Project
from lager_core.project import labelling
from pages._ui import layout, session

_SHOWN = 200
_DEFAULT_MARK = 0.7


def show(project: Project) -> None:
    left, right = st.columns([3, 2], gap="large")
    with left:
        _reviews(project)
    with right:
        _checks(project)


def _reviews(project: Project) -> None:
    gold, me = project.annotations.gold, session.viewer().name
    layout.section("Gold reviews", "One person's labels are their answers.")
    names = project.labels.current()["annotator"].unique().sort().to_list()
    if not names:
        return layout.empty("No labels yet", "Label some reviews with care, then mark them as gold here.", "label")
    author = st.selectbox("Answers by", names, names.index(me) if me in names else 0, width=260)
    marked = [review_id for review_id, name in gold.authors().items() if name == author]
    candidates = gold.candidates(author)
    reviews = labelling.read(project, marked + candidates[:_SHOWN], ["text"])
    rows = [(id in marked, id, review["text"][:300]) for id, review in reviews.items()]
    table = pl.DataFrame(rows, {"Gold": bool, "Review": str, "Text": str}, orient="row")
    with st.form("gold", border=False):
        edited = st.data_editor(
            table,
            disabled=["Review", "Text"],
            hide_index=True,
            height=min(280, 38 + 35 * max(len(table), 1)),  # no empty rows
            column_config={
                "Gold": st.column_config.CheckboxColumn(width=75),
                "Review": st.column_config.Column(width=90),
            },
        )
        with st.container(horizontal=True):
            saved = st.form_submit_button("Save ticks")
            more = st.form_submit_button("Mark ten more at random", disabled=not candidates)
    if saved or more:
        ticked = {id for id, tick in zip(table["Review"], edited["Gold"], strict=True) if tick}
        gold.unmark(set(marked) - ticked)
        gold.mark(ticked.union(candidates[:10] if more else []), author)
        st.rerun()
    return None


def _checks(project: Project) -> None:
    annotations, plan = project.annotations, project.annotations.plan
    layout.section("Checks", f"Gold reviews so far: {len(annotations.gold.authors()):,}")
    with st.form("checks", border=False):
        required = st.toggle("Newcomers must pass a test", plan.pass_mark is not None)
        with st.container(horizontal=True):
            mark = st.number_input(
                "κ to pass", 0.0, 1.0, _DEFAULT_MARK if plan.pass_mark is None else float(plan.pass_mark), 0.05
            )
            size = st.number_input("Reviews in a round", 1, None, plan.test_size)
        every = st.number_input("Spot check every … reviews (0: never)", 0, None, plan.spot_check_every, step=5)
        if st.form_submit_button("Save", type="primary"):
            qualification.require(annotations, mark if required else None, session.viewer().name)
            annotations.change_plan(test_size=size, spot_check_every=every)
            st.toast("Saved.")
    layout.note("After a round, a newcomer sees their mistakes. If they fail, they can try other gold reviews.")
    st.page_link(
        "pages/data.py", label="Write the guidelines", icon=":material/edit:", query_params={"view": "Aspects"}
    )
