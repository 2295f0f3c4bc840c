<?php
require __DIR__ . '/../support.inc';

report_fatal_error();
interface Wide { function a(); function b(); function c(); public int $size { get; } }
class Hollow implements Wide {}
