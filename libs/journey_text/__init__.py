"""Sentences, words, mentions and definition cues. It needs no vocabulary and no lexicon."""
