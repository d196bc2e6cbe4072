"""IMS QTI 1.2, as Canvas, Respondus, Desire2Learn and Blackboard write it."""
