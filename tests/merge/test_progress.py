import shutil

from tracker import Campaign


def test_merge_reports_progress_for_every_entry_of_the_copy():
    campaign = Campaign.create("main.campaign", "Test", script="note x\n" * 2500)
    Campaign(shutil.copy("main.campaign", "copy.campaign")).record("add Wren")
    entry_counts = []

    def record_progress(steps, step_count, step_size=1):
        entry_counts.append(step_count * step_size)
        return steps

    campaign.progress = record_progress
    assert campaign.record("merge copy.campaign").events
    assert entry_counts[0] >= 2502
