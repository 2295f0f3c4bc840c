<?php

const PHP_BINARY = UNKNOWN;
