<?php
require __DIR__ . '/../support.inc';

report_fatal_error();
set_time_limit(1);
while (true);
