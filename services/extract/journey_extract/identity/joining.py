async def join_concepts(run, reading, follow):
    return []
