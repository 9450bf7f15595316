from memind_lint.api.internal import Group

GROUP = Group("operation", "Documented operations", position=7)
