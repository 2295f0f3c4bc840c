<?php

function metaphone(string $string, int $max_phonemes = 0): string {}
