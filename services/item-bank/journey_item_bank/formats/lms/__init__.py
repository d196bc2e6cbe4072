"""What learning platforms export: Moodle XML, GIFT, Blackboard's upload and QTI packages."""
