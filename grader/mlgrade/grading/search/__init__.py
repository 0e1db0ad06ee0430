"""Searching for a small edit that makes a student's function pass.

Three processes take part, and none of them is this one, which never parses a student's text.

1. The editor, which has run no student's code, lists the edits. So each is truly small.
2. The student's own process runs each edited function on one case that the function fails. Replies
   are judged here, so wanted values never go there. The few edits that pass try more cases.
3. An edit that passes them all is made in the file, and a new process is graded on it as any
   submission is. Whatever the student's process learned or faked in step 2 is of no use there.

`drafts` holds the text that is edited, and `bench` runs it. `finding` chooses what to try: every
single edit, and then further edits of the drafts in the `queue`, which `promise` rates.

The search is bounded by work, counted from calls, characters compiled and lines run. The clock is
only a backstop, for code that sleeps or is stuck in a library.
"""
