import time

from lager_core.project import jobs, training


def finished(project, name):
    while jobs.is_running(project, name):
        time.sleep(0.02)
    return jobs.status(project, name)


def test_a_job_publishes_a_version(sample_project):
    jobs.start(sample_project, "train", training.retrain)
    assert finished(sample_project, "train").state == "done"
    assert sample_project.versions.current().number == 2


def test_a_failure_is_reported_in_the_users_words(sample_project):
    jobs.start(sample_project, "train", training.train, model="pale")
    status = finished(sample_project, "train")
    assert (status.state, status.stage) == ("failed", "There is no aspect model 'pale'. Choose from context, paper.")


def test_a_job_waits_for_another_run_and_can_be_cancelled(sample_project):
    with sample_project.lock("aspects"):
        jobs.start(sample_project, "train", training.retrain)
        while jobs.status(sample_project, "train").stage == "Starting":
            time.sleep(0.02)
        assert jobs.status(sample_project, "train").stage == "Waiting for another run to finish"
        jobs.cancel(sample_project, "train")
    jobs.start_once(sample_project, "train", training.retrain, None)
    assert finished(sample_project, "train").state == "cancelled"
    assert training.retrain(sample_project).number == 2
